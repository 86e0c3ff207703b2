/* spvflow.h - The C interface of libspvflow.so
 *
 * The library takes and gives bytes, so it works beside any revision of LLVM.
 * Any number of threads may call it at once. Each call does its work in a child
 * process, so no input can crash the caller. docs/c.md lists the options.
 */

#ifndef SPVFLOW_H
#define SPVFLOW_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTBEGIN(readability-identifier-naming) */

/** Later versions only add functions, options, and fields at the end of
    spvflow_result and spvflow_finding. */
#define SPVFLOW_API_VERSION 1

/** The SPVFLOW_API_VERSION of the library that is loaded. */
unsigned spvflow_api_version(void);

/** The release, such as "0.1.0". */
const char *spvflow_version(void);

/** MLIR text, MLIR bytecode, a SPIR-V binary or SPIR-V assembly. Its content
    tells which. */
typedef struct spvflow_input {
  const void *data;
  size_t size;
  /** What findings call it. May be NULL. */
  const char *name;
} spvflow_input;

/** A buffer, or a scalar if its rank is zero. */
typedef struct spvflow_array {
  /** "i8" to "i64", "ui8" to "ui64", "f16", "bf16", "f32" or "f64". */
  const char *type;
  size_t rank;
  const uint64_t *shape;
  /** The elements, in row-major order and host byte order. */
  const void *data;
  /** In bytes. */
  size_t size;
} spvflow_array;

typedef enum spvflow_severity {
  SPVFLOW_NOTE = 0,
  SPVFLOW_REMARK = 1,
  SPVFLOW_WARNING = 2,
  SPVFLOW_ERROR = 3
} spvflow_severity;

/** A located message. A string that does not apply is empty, never NULL. */
typedef struct spvflow_finding {
  spvflow_severity severity;
  /** Such as "phi-type" or "spirv-val". */
  const char *rule;
  const char *message;
  const char *file;
  /** Counted from 1; zero if unknown. */
  unsigned line, column;
  /** The offset in a binary, in words; -1 if unknown. */
  int64_t word;
  /** The instruction at that offset, as assembly. */
  const char *instruction;
  size_t note_count;
  const struct spvflow_finding *const *notes;
} spvflow_finding;

/** The first four are the exit statuses of the commands. */
typedef enum spvflow_status {
  SPVFLOW_SUCCESS = 0,
  /** The module is refused, wrong or different. */
  SPVFLOW_FAILURE = 1,
  /** The call is wrong, or its input is unreadable. */
  SPVFLOW_BAD_CALL = 2,
  /** A proof has no outcome, or no device can run the module. */
  SPVFLOW_NO_VERDICT = 3,
  /** The work could not start, crashed, or ran out of time or memory. */
  SPVFLOW_ABORTED = 4
} spvflow_status;

/** What a call gives; never NULL. It owns all that it points to. */
typedef struct spvflow_result {
  spvflow_status status;
  /** One word, which each function below lists. Empty if there is none. */
  const char *verdict;
  /** Unless the status is SPVFLOW_SUCCESS, at least one says why. */
  size_t finding_count;
  const spvflow_finding *const *findings;
  /** The findings as the commands print them. */
  const char *report;
  /** Aligned for uint32_t, and followed by a NUL that the size leaves out. */
  const void *output;
  size_t output_size;
  /** From spvflow_run: each argument as the kernel left it. */
  size_t array_count;
  const spvflow_array *arrays;
  /** The device that ran the module. Empty if none did. */
  const char *device;
} spvflow_result;

/** Does nothing for NULL. */
void spvflow_result_free(const spvflow_result *result);

/** NULL, or a list of "NAME" and "NAME=VALUE" that ends with NULL. */
typedef const char *const *spvflow_options;

/** The output is the binary. */
const spvflow_result *spvflow_serialize(spvflow_input mlir,
                                        spvflow_options options);

/** The output is MLIR text. */
const spvflow_result *spvflow_deserialize(spvflow_input binary,
                                          spvflow_options options);

/** Applies the control-flow rules and spirv-val: "passed" or "failed". */
const spvflow_result *spvflow_check(spvflow_input module,
                                    spvflow_options options);

/** Whether the binary is a faithful translation of the MLIR: "proved",
    "refuted" or "unknown". */
const spvflow_result *spvflow_prove(spvflow_input mlir, spvflow_input binary,
                                    spvflow_options options);

/** Whether two modules do the same: "equivalent", "different" or "unknown". The
    output is the launch on which they differ, if there is one. */
const spvflow_result *spvflow_compare(spvflow_input before, spvflow_input after,
                                      spvflow_options options);

/** Translates there and back, then checks, proves and runs each form: "passed",
    "failed" or "unknown". */
const spvflow_result *spvflow_roundtrip(spvflow_input module,
                                        spvflow_options options);

/** Launches a kernel or a compute shader. The arguments are not changed. */
const spvflow_result *spvflow_run(spvflow_input module,
                                  const spvflow_array *arguments,
                                  size_t argument_count,
                                  spvflow_options options);

/* NOLINTEND(readability-identifier-naming) */

#ifdef __cplusplus
}
#endif

#endif /* SPVFLOW_H */
