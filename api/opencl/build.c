/* Building, compiling and linking. Each is done before it returns, and without the lock. */
#include "api/clang/opencl.h"
#include "api/opencl/device.h"
#include "api/opencl/program.h"

typedef enum { TASK_BUILD, TASK_COMPILE, TASK_LINK } Task;

static const struct {
    cl_int bad_options, failure, no_compiler;
} errors[] = {
    [TASK_BUILD] = {CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE, CL_COMPILER_NOT_AVAILABLE},
    [TASK_COMPILE] = {CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE,
                      CL_COMPILER_NOT_AVAILABLE},
    [TASK_LINK] = {CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE, CL_LINKER_NOT_AVAILABLE},
};

typedef void ProgramNotify(cl_program, void *);

/* It has copies of its inputs, which other threads may release meanwhile. */
typedef struct {
    Task task;
    const char *option_text; /* may be NULL */
    ProgramNotify *notify;
    void *user_data;
    const Text *source; /* NULL if the inputs are binaries */
    VEC(Header) headers;
    VEC(Text) bitcodes;

    BuildOptions options;
    Binary result;
    Executable *executable;
    Text log, problem;
} Job;

static Text copy_in(Arena *arena, const Text *text)
{
    return (Text){arena_copy(arena, text_string(text), text->length + 1), text->length, 0};
}

static bool run_compiler(Job *job, Clang *clang)
{
    Text *out = &job->result.contents;
    if (job->task == TASK_COMPILE) {
        job->result.type = CL_PROGRAM_BINARY_TYPE_COMPILED_OBJECT;
        return compile_bitcode(clang, job->source, job->headers.items, job->headers.count,
                               &job->options, out);
    }
    if (job->options.effects & OPTION_CREATE_LIBRARY) {
        job->result.type = CL_PROGRAM_BINARY_TYPE_LIBRARY;
        return link_bitcode(clang, job->bitcodes.items, job->bitcodes.count, out);
    }
    job->result.type = CL_PROGRAM_BINARY_TYPE_EXECUTABLE;
    return job->source ? compile_executable(clang, job->source, &job->options, out)
                       : link_executable(clang, job->bitcodes.items, job->bitcodes.count, out);
}

static cl_int compile(Job *job)
{
    const SessionSettings *settings = driver_settings();
    Text commands = {0};
    Clang clang = {.target = settings->target,
                   .level = settings->checks && !settings->timed ? 'g' : '2',
                   .log = &job->log,
                   .commands = settings->verbose ? &commands : NULL};
    cl_int status = !clang_open(&clang, settings->clang, &job->problem)
                        ? errors[job->task].no_compiler
                    : run_compiler(job, &clang) ? CL_SUCCESS
                                                : errors[job->task].failure;
    clang_close(&clang);
    if (job->problem.length)
        text_printf(&job->log, "error: %s\n", job->problem.data);
    if (commands.length)
        session_say(session_get(), "%.*s", (int)commands.length - 1, commands.data);
    text_free(&commands);
    return status;
}

static cl_int perform(Job *job)
{
    if (!build_options_parse(job->option_text ? job->option_text : "", job->task == TASK_LINK,
                             &job->options, &job->log))
        return errors[job->task].bad_options;
    cl_int status =
        job->result.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE ? CL_SUCCESS : compile(job);
    if (status || job->result.type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return status;
    job->executable = executable_load(&job->result.contents, &job->log);
    return job->executable ? CL_SUCCESS : errors[job->task].failure;
}

static void keep_results(cl_program program, Job *job, cl_int status)
{
    program->status = status ? CL_BUILD_ERROR : CL_BUILD_SUCCESS;
    program->executable = job->executable;
    if (job->source)
        program->hides_arguments = !(job->options.effects & OPTION_ARGUMENT_INFO);
    text_free(&program->log);
    program->log = job->log;
    if (status) {
        text_free(&job->result.contents);
        job->result.type = CL_PROGRAM_BINARY_TYPE_NONE;
    }
    if (!status || program->origin != FROM_BINARY) {
        text_free(&program->binary.contents);
        program->binary = job->result;
    }
    /* Few programs show the log for this error. */
    if (job->problem.length && !driver.told_of_compiler)
        session_say(session_get(), "error: %s", job->problem.data);
    driver.told_of_compiler |= job->problem.length > 0;
}

/* Called with the lock. It frees the job. */
static cl_int run_job(cl_program program, Job *job)
{
    Executable *replaced = program->executable;
    program->executable = NULL;
    program->status = CL_BUILD_IN_PROGRESS;
    text_truncate(&program->options, 0);
    text_add(&program->options, job->option_text ? job->option_text : "");
    handle_hold(program);
    driver_unlock();
    executable_free(replaced);
    cl_int status = perform(job);
    driver_lock();
    keep_results(program, job, status);
    text_free(&job->problem);
    build_options_free(&job->options);
    if (job->notify && status != errors[job->task].bad_options) {
        driver_unlock();
        job->notify(program, job->user_data);
        driver_lock();
    }
    handle_drop(program);
    return status;
}

static cl_int check_request(cl_uint num_devices, const cl_device_id *device_list, const Job *job)
{
    return !job->notify && job->user_data ? CL_INVALID_VALUE
                                          : device_check_list(num_devices, device_list);
}

static bool may_rebuild(cl_program program)
{
    return program->status != CL_BUILD_IN_PROGRESS && !program->kernel_count &&
           program->origin != FROM_LINKER;
}

static void add_bitcode(Job *job, cl_program program)
{
    Arena *arena = &job->options.arena;
    VEC_PUSH_IN(arena, &job->bitcodes, copy_in(arena, &program->binary.contents));
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                      const char *options, ProgramNotify *pfn_notify, void *user_data)
{
    Job job = {
        .task = TASK_BUILD, .option_text = options, .notify = pfn_notify, .user_data = user_data};
    DRIVER_CALL;
    if (!handle_is(program, HANDLE_PROGRAM))
        return CL_INVALID_PROGRAM;
    cl_int status = check_request(num_devices, device_list, &job);
    if (status || !may_rebuild(program))
        return status ? status : CL_INVALID_OPERATION;
    if (program->origin == FROM_SOURCE) {
        job.source = &program->source;
    } else if (program->binary.type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
        job.result.type = program->binary.type;
        binary_write(&program->binary, &job.result.contents);
    } else {
        add_bitcode(&job, program);
    }
    return run_job(program, &job);
}

static cl_int check_headers(cl_uint count, const cl_program *headers, const char **names)
{
    if (!count != !headers || !count != !names)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++) {
        if (!handle_is(headers[i], HANDLE_PROGRAM))
            return CL_INVALID_PROGRAM;
        if (!names[i])
            return CL_INVALID_VALUE;
    }
    return CL_SUCCESS;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers,
                        const cl_program *input_headers, const char **header_include_names,
                        ProgramNotify *pfn_notify, void *user_data)
{
    Job job = {
        .task = TASK_COMPILE, .option_text = options, .notify = pfn_notify, .user_data = user_data};
    DRIVER_CALL;
    if (!handle_is(program, HANDLE_PROGRAM))
        return CL_INVALID_PROGRAM;
    cl_int status = check_request(num_devices, device_list, &job);
    status =
        status ? status : check_headers(num_input_headers, input_headers, header_include_names);
    if (status || !may_rebuild(program) || program->origin != FROM_SOURCE)
        return status ? status : CL_INVALID_OPERATION;
    job.source = &program->source;
    Arena *arena = &job.options.arena;
    for (cl_uint i = 0; i < num_input_headers; i++)
        VEC_PUSH_IN(arena, &job.headers,
                    (Header){header_include_names[i], copy_in(arena, &input_headers[i]->source)});
    return run_job(program, &job);
}

static cl_int check_link_inputs(cl_uint count, const cl_program *inputs)
{
    if (!count || !inputs)
        return CL_INVALID_VALUE;
    for (cl_uint i = 0; i < count; i++)
        if (!handle_is(inputs[i], HANDLE_PROGRAM))
            return CL_INVALID_PROGRAM;
    for (cl_uint i = 0; i < count; i++) {
        cl_program_binary_type type = inputs[i]->binary.type;
        if (inputs[i]->status == CL_BUILD_IN_PROGRESS || type == CL_PROGRAM_BINARY_TYPE_NONE ||
            type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
            return CL_INVALID_OPERATION;
    }
    return CL_SUCCESS;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs, ProgramNotify *pfn_notify,
                         void *user_data, cl_int *errcode_ret)
{
    Job job = {
        .task = TASK_LINK, .option_text = options, .notify = pfn_notify, .user_data = user_data};
    DRIVER_CALL;
    if (!handle_is(context, HANDLE_CONTEXT))
        return with_error(errcode_ret, CL_INVALID_CONTEXT);
    cl_int status = check_request(num_devices, device_list, &job);
    status = status ? status : check_link_inputs(num_input_programs, input_programs);
    if (status)
        return with_error(errcode_ret, status);
    cl_program program = program_create(context, FROM_LINKER);
    program->hides_arguments = true;
    for (cl_uint i = 0; i < num_input_programs; i++) {
        add_bitcode(&job, input_programs[i]);
        program->hides_arguments &= input_programs[i]->hides_arguments;
    }
    status = run_job(program, &job);
    with_error(errcode_ret, status);
    /* A link that began gives a program even if it failed, for the sake of its log. */
    if (!status || status == CL_LINK_PROGRAM_FAILURE)
        return program;
    handle_release_locked(program, HANDLE_PROGRAM);
    return NULL;
}
