// Numbers for people.

const GROUPED = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

export function grouped(number) {
  return GROUPED.format(Number(number));
}

export function counted(number, one, many = `${one}s`) {
  return `${grouped(number)} ${Number(number) === 1 ? one : many}`;
}

/** The least of 1, 2, 5, 10, 20 and so on, or of their fractions, that is no less than a positive number. */
export function roundUp(number) {
  const power = 10 ** Math.floor(Math.log10(number));
  return [1, 2, 5, 10].map((factor) => factor * power).find((round) => round >= number);
}
