/*
 * The fault suite preloads this into every broker and node. It records how much of each file has been synced, and it
 * shifts the process's wall clock. The monotonic clock and the machine's own clock are left alone.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/xattr.h>
#include <time.h>
#include <unistd.h>

static void die(const char *what) {
  perror(what);
  _exit(70);
}

/* An extended attribute holds the synced length, since it follows its file through a rename and ends with it. */
#define SYNCED_LENGTH "user.synced"
#define SYNC_MICROS 1000

static pthread_mutex_t lengths = PTHREAD_MUTEX_INITIALIZER;

static off_t synced_length(int fd) {
  char digits[24] = {0};
  return fgetxattr(fd, SYNCED_LENGTH, digits, sizeof digits - 1) < 0 ? 0 : atoll(digits);
}

static void set_synced_length(int fd, off_t length) {
  char digits[24];
  if (fsetxattr(fd, SYNCED_LENGTH, digits, sprintf(digits, "%lld", (long long)length), 0) < 0) {
    die("recording a synced length");
  }
}

/*
 * A sync vouches only for what had been written when it began, and only once it has returned. The real call is left
 * out: the machine keeps its power, and six processes that sync one disk would mostly wait for each other.
 */
int fsync(int fd) {
  struct stat before;
  if (fstat(fd, &before) < 0) {
    return -1;
  }
  usleep(SYNC_MICROS);
  if (S_ISREG(before.st_mode)) {
    pthread_mutex_lock(&lengths);
    if (before.st_size > synced_length(fd)) {
      set_synced_length(fd, before.st_size);
    }
    pthread_mutex_unlock(&lengths);
  }
  return 0;
}

int fdatasync(int fd) { return fsync(fd); }

/* What is later written in the place of a truncated tail has not been synced. */
int ftruncate64(int fd, off64_t length) {
  pthread_mutex_lock(&lengths);
  int result = syscall(SYS_ftruncate, fd, length);
  if (result == 0 && length < synced_length(fd)) {
    set_synced_length(fd, length);
  }
  pthread_mutex_unlock(&lengths);
  return result;
}

/* The suite keeps the seconds by which the wall clock is wrong in the file that FAULTS_CLOCK_FILE names. */
static const volatile long long *offset = &(const long long){0};
static int (*real_clock_gettime)(clockid_t, struct timespec *);

__attribute__((constructor)) static void map_offset(void) {
  real_clock_gettime = dlsym(RTLD_NEXT, "clock_gettime");
  int fd = open(getenv("FAULTS_CLOCK_FILE"), O_RDONLY);
  void *mapped = mmap(NULL, sizeof *offset, PROT_READ, MAP_SHARED, fd, 0);
  if (mapped == MAP_FAILED) {
    die("mapping the clock's offset");
  }
  offset = mapped;
  close(fd);
}

int clock_gettime(clockid_t clock, struct timespec *now) {
  int result = real_clock_gettime(clock, now);
  if (result == 0 && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
    now->tv_sec += *offset;
  }
  return result;
}

int gettimeofday(struct timeval *now, void *zone) {
  struct timespec precise;
  int result = clock_gettime(CLOCK_REALTIME, &precise);
  TIMESPEC_TO_TIMEVAL(now, &precise);
  return result;
}

time_t time(time_t *copy) {
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  return copy ? (*copy = now.tv_sec) : now.tv_sec;
}

/*
 * The kernel needs a wall-clock deadline in real time, or RocksDB's timer would spin. A condition variable does not
 * reveal its clock, but a monotonic deadline counts from the boot and is therefore far smaller.
 */
int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline) {
  if (deadline->tv_sec < 1000000000) {
    return pthread_cond_clockwait(condition, mutex, CLOCK_MONOTONIC, deadline);
  }
  struct timespec real = {deadline->tv_sec - *offset, deadline->tv_nsec};
  return pthread_cond_clockwait(condition, mutex, CLOCK_REALTIME, &real);
}
