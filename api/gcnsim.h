/*
 * gcnsim: runs AMD GCN kernels without a GPU. Build with `pkg-config --cflags --libs gcnsim`.
 *
 *     gcnsim_device *device = gcnsim_open();
 *     gcnsim_load_file(device, "saxpy.ll", "gfx900");
 *     gcnsim_buffer *y = gcnsim_buffer_create(device, "y", 1024);
 *     gcnsim_launch *launch = gcnsim_launch_create(device, "saxpy");
 *     gcnsim_set_buffer(launch, 0, y);
 *     if (gcnsim_run(launch) == GCNSIM_ERROR)
 *         fputs(gcnsim_error(device), stderr);
 *     gcnsim_launch_free(launch);
 *     gcnsim_close(device);
 *
 * A device and what is made from it serve one thread at a time, but for gcnsim_cancel; devices
 * share nothing. The library never prints. Later releases only add to this interface.
 */
#ifndef GCNSIM_H
#define GCNSIM_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct gcnsim_device gcnsim_device; /* an address space, and threads to run on */
typedef struct gcnsim_module gcnsim_module; /* a program, loaded at an address of its own */
typedef struct gcnsim_buffer gcnsim_buffer;
typedef struct gcnsim_launch
    gcnsim_launch; /* a kernel, its arguments, and its last run's results */

/* The same numbers as the command's exit statuses. */
typedef enum {
    GCNSIM_OK = 0,
    GCNSIM_FINDING = 1, /* the kernel ran to its end, and a checker found an error */
    GCNSIM_ERROR = 2,   /* bad input; see gcnsim_error */
    GCNSIM_FAULT = 3    /* the kernel faulted or was cancelled; finding 0 says how */
} gcnsim_status;

const char *gcnsim_version(void);

/* Devices */

gcnsim_device *gcnsim_open(void);
/* Frees its modules and buffers. Free its launches first. NULL is allowed. */
void gcnsim_close(gcnsim_device *device);
/* Why the last failing call on the device or one of its launches failed, as lines of the form
 * "file:line:col: error: ...". It lasts until the next failure. */
const char *gcnsim_error(const gcnsim_device *device);

/* Stops the run in progress on the device, or else the next one, with a fault of the kind
 * "cancelled". Any thread may call this, and so may a signal handler. */
void gcnsim_cancel(gcnsim_device *device);
/* Takes back a gcnsim_cancel that came too late for its run, so that it spares the next. */
void gcnsim_withdraw_cancel(gcnsim_device *device);

/* Loads the device's main module, which is all that most callers need: assembly, a code object,
 * LLVM IR, which is compiled, or a .cl, .hip or .bc file, for which an installed LLVM is run.
 * `mcpu` is a name such as "gfx803", or NULL for what the program says. Its init kernels run as a
 * part of its first launch. */
gcnsim_status gcnsim_load_file(gcnsim_device *device, const char *path, const char *mcpu);
/* The same from memory, which is copied. `name` is for messages; its ending, such as ".ll", says
 * what it is. */
gcnsim_status gcnsim_load(gcnsim_device *device, const char *name, const void *bytes, size_t size,
                          const char *mcpu);
/* The name of a kernel, counting from 0; NULL past the last. */
const char *gcnsim_kernel_name(const gcnsim_device *device, size_t index);

/* Modules. Each has its own variables, and all of them can reach the device's buffers. */

/* Flags */
enum {
    GCNSIM_INTERPRET = 1, /* run IR on the reference interpreter */
    GCNSIM_WAVE32 = 2,    /* as --wave: for code that does not state its wave size */
    GCNSIM_WAVE64 = 4
};

/* As gcnsim_load_file and gcnsim_load, but a device takes many, and their init kernels run at once.
 * NULL on failure, which includes a fault in one of those. */
gcnsim_module *gcnsim_module_load_file(gcnsim_device *device, const char *path, const char *mcpu,
                                       unsigned flags);
gcnsim_module *gcnsim_module_load(gcnsim_device *device, const char *name, const void *bytes,
                                  size_t size, const char *mcpu, unsigned flags);
/* The same with the command's -D, -I, -O, --build-options, --clang and --defsym, as words that end
 * with NULL. If `bytes` is NULL, the file `name` is read. */
gcnsim_module *gcnsim_module_load_with(gcnsim_device *device, const char *name, const void *bytes,
                                       size_t size, const char *mcpu, unsigned flags,
                                       const char *const *options);
void gcnsim_module_free(gcnsim_module *module); /* Free its launches first. NULL is allowed. */
const char *gcnsim_module_kernel_name(const gcnsim_module *module, size_t index);
const char *gcnsim_module_printed(const gcnsim_module *module); /* by its init kernels */

/* Buffers. They keep their contents from one run to the next. */

/* Zeroed; NULL on failure. `name` is for messages, and may be NULL. */
gcnsim_buffer *gcnsim_buffer_create(gcnsim_device *device, const char *name, uint64_t size);
/* Lets kernels reach exactly these bytes of the caller's, at their host address. They must stay
 * valid until the buffer is freed. NULL on failure, as when they overlap another buffer. */
gcnsim_buffer *gcnsim_buffer_adopt(gcnsim_device *device, const char *name, void *bytes,
                                   uint64_t size);
/* A kernel that then uses its address faults. Adopted bytes are left alone. NULL is allowed. */
void gcnsim_buffer_free(gcnsim_buffer *buffer);
/* Its bytes, to read and write between runs. Those of a created buffer are aligned to 64. */
void *gcnsim_buffer_data(gcnsim_buffer *buffer);
uint64_t gcnsim_buffer_size(const gcnsim_buffer *buffer);
/* Where kernels see it, for pointers inside other data. */
uint64_t gcnsim_buffer_address(const gcnsim_buffer *buffer);

/* Launches */

/* For a kernel of the main module; `kernel` may be NULL if there is only one. NULL on failure. */
gcnsim_launch *gcnsim_launch_create(gcnsim_device *device, const char *kernel);
gcnsim_launch *gcnsim_module_launch_create(gcnsim_module *module, const char *kernel);
void gcnsim_launch_free(gcnsim_launch *launch);                /* NULL is allowed */
unsigned gcnsim_launch_wave_size(const gcnsim_launch *launch); /* 32 or 64 */

typedef enum {
    GCNSIM_PARAM_NONE = 0, /* past the last */
    GCNSIM_PARAM_VALUE = 1,
    GCNSIM_PARAM_BUFFER = 2,
    GCNSIM_PARAM_LDS = 3
} gcnsim_kind;

/* The kernel's parameters, by position from 0. Code without metadata describes none, and takes the
 * arguments that it is given. What is not known is NULL or 0. */
unsigned gcnsim_param_count(const gcnsim_launch *launch);
const char *gcnsim_param_name(const gcnsim_launch *launch, unsigned position);
gcnsim_kind gcnsim_param_kind(const gcnsim_launch *launch, unsigned position);
/* Of the value, or of what it points at: "f32", "u8". */
const char *gcnsim_param_type(const gcnsim_launch *launch, unsigned position);
uint32_t gcnsim_param_size(const gcnsim_launch *launch, unsigned position);
uint32_t gcnsim_param_offset(const gcnsim_launch *launch, unsigned position);

/* Work-items in all and per workgroup, along 1 to 3 dimensions. The default is 64 and 64. If
 * `group` is NULL, it is chosen as the command chooses it. */
gcnsim_status gcnsim_set_grid(gcnsim_launch *launch, unsigned dimensions, const uint32_t *grid,
                              const uint32_t *group);
/* What OpenCL's get_global_offset gives, along 1 to 3 dimensions. The default is 0. */
gcnsim_status gcnsim_set_global_offset(gcnsim_launch *launch, unsigned dimensions,
                                       const uint64_t *offset);
/* Every argument must be set, by its position from 0. Values are copied. */
gcnsim_status gcnsim_set_buffer(gcnsim_launch *launch, unsigned position,
                                const gcnsim_buffer *buffer);
gcnsim_status gcnsim_set_value(gcnsim_launch *launch, unsigned position, const void *bytes,
                               size_t size);
gcnsim_status gcnsim_set_lds(gcnsim_launch *launch, unsigned position, uint32_t size);
/* Sets every argument but the LDS pointers from one block, in which each lies at its
 * gcnsim_param_offset. Bytes after the last are not used: hidden arguments are filled in for you.
 */
gcnsim_status gcnsim_set_arguments(gcnsim_launch *launch, const void *bytes, size_t size);
/* Takes the command's options of these names: "check" (such as "all", "race,uninit", or "none"),
 * "threads", "max-steps", "dynamic-lds", "timing" ("on" or "off"), "profile" (likewise), and
 * "device", which names a board or its file. A board or a profile turns timing on. */
gcnsim_status gcnsim_set_option(gcnsim_launch *launch, const char *name, const char *value);

/* Runs to the end. A launch may be changed and run again. */
gcnsim_status gcnsim_run(gcnsim_launch *launch);

/* Results of the last run. Strings last until the next. */

uint64_t gcnsim_waves(const gcnsim_launch *launch);
uint64_t gcnsim_instructions(const gcnsim_launch *launch); /* per wave, summed */
const char *gcnsim_printed(const gcnsim_launch *launch);   /* by the kernel's printf */
/* What the cycle model says; 0 without timing, or after a fault. */
uint64_t gcnsim_cycles(const gcnsim_launch *launch);
double gcnsim_gpu_seconds(const gcnsim_launch *launch);
/* The "timing" object of `run --json`, and the page of `--profile`; NULL if it was not asked for,
 * or after a fault. */
const char *gcnsim_timing_json(const gcnsim_launch *launch);
const char *gcnsim_profile_page(const gcnsim_launch *launch);

/* The fault, if there was one, and then what the checkers found. Past the last, these give NULL
 * or 0. */
size_t gcnsim_finding_count(const gcnsim_launch *launch);
const char *gcnsim_finding_kind(const gcnsim_launch *launch, size_t index); /* "race", "address" */
uint32_t gcnsim_finding_line(const gcnsim_launch *launch, size_t index);    /* 0 if unknown */
/* "error", or "warning" if the sources disagree. Warnings alone leave the status GCNSIM_OK. */
const char *gcnsim_finding_severity(const gcnsim_launch *launch, size_t index);
/* All of it, as the command prints it. */
const char *gcnsim_finding_text(const gcnsim_launch *launch, size_t index);

/*
 * Commands. Each of these does what the command of its name does, needs no device, and may be
 * called from any thread. `options` are the command's own words, ended by NULL, such as
 * {"--lanes", "8", "--check", NULL}; or NULL for none. Each returns a result, even on failure.
 */

typedef struct gcnsim_result gcnsim_result;
typedef struct gcnsim_debugger gcnsim_debugger;

/* `path` is a program or a case file. With "--interp", it is interpreted. Gives one row. */
gcnsim_result *gcnsim_run_file(const char *path, const char *const *options);
/* These give a row for each function judged. */
gcnsim_result *gcnsim_diff(const char *path, const char *const *options);
gcnsim_result *gcnsim_fuzz(const char *const *options);

/* From memory to the result's output, so they take no "-o". `name` is for messages. */
gcnsim_result *gcnsim_assemble(const char *name, const void *bytes, size_t size,
                               const char *const *options);
gcnsim_result *gcnsim_disassemble(const char *name, const void *bytes, size_t size,
                                  const char *const *options);
gcnsim_result *gcnsim_compile(const char *name, const void *bytes, size_t size,
                              const char *const *options);
gcnsim_result *gcnsim_optimize(const char *name, const void *bytes, size_t size,
                               const char *const *options);

/* Takes what gcnsim_run_file does, and stops at the first instruction. On failure, `*debugger` is
 * set to NULL. */
gcnsim_result *gcnsim_debug(const char *path, const char *const *options,
                            gcnsim_debugger **debugger);
/* Runs one line, such as "break loop". The status is GCNSIM_ERROR if it failed, and otherwise what
 * the run has come to so far. A debugger serves one thread at a time. */
gcnsim_result *gcnsim_debug_command(gcnsim_debugger *debugger, const char *line);
void gcnsim_debugger_free(gcnsim_debugger *debugger); /* NULL is allowed */

/* Results of commands. Strings last as long as the result. */

void gcnsim_result_free(gcnsim_result *result); /* NULL is allowed */
/* The command's exit status, so a mismatch is GCNSIM_FINDING. */
gcnsim_status gcnsim_result_status(const gcnsim_result *result);
/* What it would print on standard output, with a NUL after it. `size` may be NULL. */
const char *gcnsim_result_output(const gcnsim_result *result, size_t *size);
/* What it would print on standard error: errors, warnings, faults and findings. */
const char *gcnsim_result_messages(const gcnsim_result *result);

/* Rows are the lines that "--json" prints, whether or not it was given. NULL past the last. */
size_t gcnsim_result_row_count(const gcnsim_result *result);
const char *gcnsim_result_json(const gcnsim_result *result, size_t row);
/* One field of a row, such as "verdict", "cycles" or "mismatch.inputs.0.name". They give NULL or
 * NaN if there is no such field of that type. */
const char *gcnsim_result_string(const gcnsim_result *result, size_t row, const char *field);
double gcnsim_result_number(const gcnsim_result *result, size_t row, const char *field);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
