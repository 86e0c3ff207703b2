// host FILE.mlir: calls the functions of spvflow.h from eight threads at once,
// on parallel-edges.mlir, in a process that is hard on a library. It prints
// only what fails.

#include <spvflow.h>

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define REQUIRE(condition)                                                     \
  if (!(condition)) {                                                          \
    fprintf(stderr, "line %d: %s\n", __LINE__, #condition);                    \
    _exit(1);                                                                  \
  }

enum { kThreads = 8, kStackBytes = 64 << 10 };
static char text[4096];
static spvflow_input source = {text, 0, "kernel.mlir"};

static void expect(const spvflow_result *result, spvflow_status status,
                   const char *verdict, const char *reported) {
  if (result->status != status || strcmp(result->verdict, verdict) != 0 ||
      !strstr(result->report, reported)) {
    fprintf(stderr, "expected %d '%s' '%s', but got %d '%s' '%s'\n", status,
            verdict, reported, result->status, result->verdict, result->report);
    _exit(1);
  }
  REQUIRE(status == SPVFLOW_SUCCESS || result->finding_count > 0);
  spvflow_result_free(result);
}

/// A call takes a new process, so each thread makes only one of these.
static void makeOneCall(int choice, spvflow_input binary) {
  switch (choice % 6) {
  case 0: {
    const spvflow_result *again = spvflow_deserialize(binary, NULL);
    REQUIRE(strstr(again->output, "spirv.func @if_else"));
    expect(again, SPVFLOW_SUCCESS, "", "");
    break;
  }
  case 1:
    expect(spvflow_check(binary, NULL), SPVFLOW_SUCCESS, "passed", "");
    break;
  case 2:
    expect(spvflow_prove(source, binary, NULL), SPVFLOW_SUCCESS, "proved", "");
    break;
  case 3:
    expect(spvflow_compare(source, binary, NULL), SPVFLOW_SUCCESS, "equivalent",
           "");
    break;
  case 4:
    expect(spvflow_roundtrip(source, NULL), SPVFLOW_SUCCESS, "passed", "");
    break;
  default:
    binary.size -= 6;
    expect(spvflow_check(binary, NULL), SPVFLOW_BAD_CALL, "", "truncated");
  }
}

static void *runThread(void *argument) {
  const spvflow_result *serialized = spvflow_serialize(source, NULL);
  REQUIRE(serialized->status == SPVFLOW_SUCCESS);
  spvflow_input binary = {serialized->output, serialized->output_size, NULL};
  makeOneCall(*(int *)argument, binary);

  // Each thread must get its own value back.
  int32_t in[3] = {0, -1, *(int *)argument}, out = 0;
  uint64_t three = 3, one = 1;
  spvflow_array arrays[] = {{"i32", 1, &three, in, sizeof in},
                            {"i32", 1, &one, &out, sizeof out}};
  const spvflow_result *ran = spvflow_run(binary, arrays, 2, NULL);
  REQUIRE(ran->array_count == 2 && strcmp(ran->device, "interpreter") == 0);
  REQUIRE(*(const int32_t *)ran->arrays[1].data == in[2] && out == 0);
  spvflow_result_free(ran);
  spvflow_result_free(serialized);
  return NULL;
}

static void makeWrongCalls(void) {
  const char *unknown[] = {"colour", NULL}, *wrong[] = {"timeout=soon", NULL};
  expect(spvflow_serialize(source, unknown), SPVFLOW_BAD_CALL, "",
         "no option 'colour'");
  expect(spvflow_check(source, wrong), SPVFLOW_BAD_CALL, "",
         "a number of seconds");
  expect(spvflow_check((spvflow_input){NULL, 4, NULL}, NULL), SPVFLOW_BAD_CALL,
         "", "null pointer");
  expect(spvflow_check((spvflow_input){NULL, 0, NULL}, NULL), SPVFLOW_BAD_CALL,
         "", "empty");
  uint64_t shape = 4;
  expect(
      spvflow_run(source, &(spvflow_array){"i32", 1, &shape, text, 3}, 1, NULL),
      SPVFLOW_BAD_CALL, "", "input 0: 4xi32 takes 16 bytes, not 3");
  spvflow_result_free(NULL);
}

static void forbidFork(void) { REQUIRE(!"the library forked"); }

static int lowestFreeDescriptor(void) {
  int file = open("/dev/null", O_RDONLY);
  close(file);
  return file;
}

int main(int argc, char **argv) {
  REQUIRE(argc == 2 && spvflow_api_version() == SPVFLOW_API_VERSION);
  source.size = fread(text, 1, sizeof text, fopen(argv[1], "r"));
  REQUIRE(chdir("/") == 0);
  close(STDIN_FILENO);
  pthread_atfork(forbidFork, NULL, NULL);
  struct sigaction before[32], after;
  for (int number = 1; number < 32; ++number)
    sigaction(number, NULL, &before[number]);

  pthread_attr_t smallStack;
  pthread_attr_init(&smallStack);
  pthread_attr_setstacksize(&smallStack, kStackBytes);
  pthread_t threads[kThreads];
  int values[kThreads];
  for (int i = 0; i < kThreads; ++i) {
    values[i] = 100 + i;
    REQUIRE(!pthread_create(&threads[i], &smallStack, runThread, &values[i]));
  }
  for (int i = 0; i < kThreads; ++i)
    pthread_join(threads[i], NULL);
  makeWrongCalls();

  // No child, descriptor or signal handler is left behind.
  REQUIRE(waitpid(-1, NULL, WNOHANG) == -1 && lowestFreeDescriptor() == 0);
  for (int number = 1; number < 32; ++number) {
    sigaction(number, NULL, &after);
    REQUIRE(after.sa_handler == before[number].sa_handler);
  }

  signal(SIGCHLD, SIG_IGN);
  expect(spvflow_check(source, NULL), SPVFLOW_SUCCESS, "passed", "");
  return 0;
}
