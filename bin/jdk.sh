# Sourced by the other scripts: exports JAVA_HOME for a JDK 21 or newer and sets jdk_version, or exits.

jdk_version_of() {
  [ -x "$1/bin/javac" ] && sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$1/release" 2>/dev/null || true
}

find_jdk() {
  local on_path home version best="" best_version=20
  on_path=$(java -XshowSettings:properties -version 2>&1 | sed -n 's/^ *java.home = //p') || true
  # The user's own choice wins if it is new enough; otherwise the newest in the usual places.
  for home in "${JAVA_HOME:-}" "$on_path"; do
    version=$(jdk_version_of "$home")
    if [ "${version:-0}" -ge 21 ]; then
      export JAVA_HOME=$home
      jdk_version=$version
      return
    fi
  done
  for home in /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/jdk* "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* \
    {,"${HOME:-}"}/Library/Java/JavaVirtualMachines/*/Contents/Home \
    {/opt/homebrew,/usr/local}/opt/openjdk*/libexec/openjdk.jdk/Contents/Home; do
    version=$(jdk_version_of "$home")
    if [ "${version:-0}" -gt "$best_version" ]; then
      best=$home
      best_version=$version
    fi
  done
  if [ -z "$best" ]; then
    echo "Tidemark needs a JDK 21 or newer, and found none. Install one (https://adoptium.net, 'brew install openjdk'" \
      "or your system's openjdk-21-jdk package), or set JAVA_HOME to where it is." >&2
    exit 1
  fi
  export JAVA_HOME=$best
  jdk_version=$best_version
}

run_maven() {
  if ! command -v mvn >/dev/null; then
    echo "Tidemark is built with Maven 3.8.7 or newer, and mvn is not on the PATH. See https://maven.apache.org/install.html." >&2
    exit 1
  fi
  MAVEN_OPTS="${MAVEN_OPTS:-} $quiet_jdk_flags" mvn --batch-mode --no-transfer-progress "$@"
}

find_jdk

# Newer JDKs warn about libraries that use native code or sun.misc.Unsafe, as Maven, Kafka and RocksDB do.
quiet_jdk_flags=--enable-native-access=ALL-UNNAMED
if [ "$jdk_version" -ge 23 ]; then
  quiet_jdk_flags+=" --sun-misc-unsafe-memory-access=allow"
fi
