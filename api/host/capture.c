/*
 * Saves a launch as a case file. A raw kernarg block is taken apart into arguments, so that a
 * replay can name them, and serves printf and assert itself.
 */
#include "api/host/state.h"
#include "core/case_text.h"
#include "core/file.h"
#include "isa/object/elf.h"
#include "sim/check/check.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

typedef struct {
    const Session *session;
    const LaunchRecord *record;
    const HostLaunch *launch;
    Snapshots *snapshots;
    const char *stem;
    Arena arena;
    const char **keys; /* by snapshot, once it has been saved */
    Text text;
    unsigned files;
    Diag *diag;
} Capture;

static bool save_file(Capture *capture, const char *name, const void *bytes, uint64_t size)
{
    case_add_word(&capture->text, strrchr(capture->stem, '/') + 1);
    text_printf(&capture->text, "/%s", name);
    return file_write(arena_printf(&capture->arena, "%s/%s", capture->stem, name), bytes, size,
                      capture->diag);
}

static void begin_option(Capture *capture, const char *option, const char *key)
{
    bool begins_line = capture->text.data[capture->text.length - 1] == '\n';
    text_printf(&capture->text, "%s--%s ", begins_line ? "" : " ", option);
    case_add_word(&capture->text, key);
    text_add_char(&capture->text, '=');
}

static bool add_data(Capture *capture, const char *option, const char *key, const uint8_t *bytes,
                     uint64_t size)
{
    begin_option(capture, option, key);
    if (!bytes ||
        (size && bytes[0] == bytes[size - 1] && memcmp(bytes, bytes + 1, size - 1) == 0)) {
        text_printf(&capture->text, "u8:%" PRIu64 ":%u", size, bytes ? bytes[0] : UINT8_MAX);
        return true;
    }
    text_add_char(&capture->text, '@');
    return save_file(capture, arena_printf(&capture->arena, "%u-%s.bin", ++capture->files, option),
                     bytes, size);
}

static void add_number(Capture *capture, const char *option, const char *key, uint64_t number)
{
    begin_option(capture, option, key);
    text_printf(&capture->text, "0x%" PRIx64, number);
}

static bool went_well(const LaunchRecord *record)
{
    return !record->result.fault && !record->findings.list.count;
}

static bool add_buffer(Capture *capture, size_t index, const char *key)
{
    const Snapshot *snapshot = &capture->snapshots->list.items[index];
    const Region *region = &snapshot->region;
    capture->keys[index] = key;
    if (!add_data(capture, "buf", key, region->bytes, region->size))
        return false;
    add_number(capture, "buf-address", key, region->base);
    if (capture->session->settings.checks &&
        !add_data(capture, "written", key, region->written, region->size))
        return false;
    const uint8_t *after = snapshot->live->bytes + (region->base - snapshot->live->base);
    return !went_well(capture->record) || memcmp(after, region->bytes, region->size) == 0 ||
           add_data(capture, "expect", key, after, region->size);
}

static void add_value(Capture *capture, const char *key, const Param *param, const uint8_t *bytes)
{
    ScalarType type = param->size % 4 ? SCALAR_U8 : param->size == 8 ? SCALAR_U64 : SCALAR_U32;
    begin_option(capture, "arg", key);
    text_printf(&capture->text, "%s:", scalar_name(type));
    for (uint32_t at = 0; at < param->size; at += scalar_size(type)) {
        uint64_t bits = scalar_load(type, bytes + at);
        text_printf(&capture->text, bits >> 24 ? "%s0x%" PRIx64 : "%s%" PRIu64, at ? "," : "",
                    bits);
    }
}

static bool is_own_segment(const Capture *capture, const Region *region)
{
    return region->kind == REGION_PROGRAM && region->owner == capture->launch->module;
}

/* Of the snapshot that can be an argument's buffer; the count of them if there is none. */
static size_t find_buffer(const Capture *capture, uint64_t address)
{
    size_t index = 0;
    FOR_EACH(snapshot, &capture->snapshots->list) {
        if (!snapshot->freed && region_holds(&snapshot->region, address, 1) &&
            !is_own_segment(capture, &snapshot->region))
            break;
        index++;
    }
    return index;
}

static bool add_argument(Capture *capture, size_t position)
{
    const Param *param = &capture->launch->kernel->signature.params[position];
    const char *key = arena_printf(&capture->arena, "%zu", position);
    const uint8_t *bytes = launch_argument_bytes(capture->launch, position);
    if (param->kind == PARAM_LDS) {
        if (capture->launch->kernarg)
            return diag_error(capture->diag, NO_LOC, "the size of its argument %s is not known",
                              key);
        begin_option(capture, "lds", key);
        text_printf(&capture->text, "%" PRIu32, capture->launch->arguments[position].lds_bytes);
        return true;
    }
    bool is_pointer = param->kind == PARAM_BUFFER && param->size == sizeof(uint64_t);
    uint64_t address = is_pointer ? scalar_load(SCALAR_U64, bytes) : 0;
    size_t index = find_buffer(capture, address);
    if (index == capture->snapshots->list.count) {
        if (param->size)
            add_value(capture, key, param, bytes);
        return true;
    }
    if (capture->keys[index]) {
        begin_option(capture, "buf-alias", key);
        text_add(&capture->text, capture->keys[index]);
    } else if (!add_buffer(capture, index, key)) {
        return false;
    }
    if (address != capture->snapshots->list.items[index].region.base)
        add_number(capture, "buf-offset", key,
                   address - capture->snapshots->list.items[index].region.base);
    return true;
}

/* 0 unless the caller's runtime has given it. */
static uint64_t hidden_value(const HostLaunch *launch, HiddenKind kind)
{
    for (size_t i = 0; launch->kernarg && i < launch->kernel->hidden_count; i++) {
        const HiddenArgument *hidden = &launch->kernel->hidden[i];
        if (hidden->kind == kind && hidden->size == sizeof(uint64_t))
            return scalar_load(SCALAR_U64, (const uint8_t *)launch->kernarg + hidden->offset);
    }
    return 0;
}

static void add_runtime_state(Capture *capture)
{
    static const HiddenKind kinds[] = {
        HIDDEN_GLOBAL_OFFSET_X, HIDDEN_GLOBAL_OFFSET_Y,   HIDDEN_GLOBAL_OFFSET_Z, HIDDEN_HEAP,
        HIDDEN_DEFAULT_QUEUE,   HIDDEN_COMPLETION_ACTION, HIDDEN_MULTIGRID_SYNC};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (!hidden_value(capture->launch, kinds[i]))
            continue;
        add_number(capture, "hidden", hidden_kind_name(kinds[i]),
                   hidden_value(capture->launch, kinds[i]));
        text_add_char(&capture->text, '\n');
    }
    FOR_EACH(setting, &capture->record->gws)
        text_printf(&capture->text, "--gws %" PRIu32 "=%" PRIu32 "\n", setting->resource,
                    setting->count);
}

/* The host may write what kernels cannot, as it does HIP's __constant__ variables. */
static bool is_as_loaded(const Capture *capture, const Region *region)
{
    const Segment *segment = program_segment_at(capture->launch->module->program, region->base);
    return segment->executable || (region->read_only && segment->bytes &&
                                   memcmp(segment->bytes, region->bytes, region->size) == 0);
}

/* A region that no argument points to. */
static bool add_other(Capture *capture, size_t index)
{
    const Snapshot *snapshot = &capture->snapshots->list.items[index];
    const Region *region = &snapshot->region;
    Text name = {0};
    launcher_name_region(capture->record->launcher, region, &name);
    /* A driver's names need not differ from each other, or from the arguments'. */
    const char *key = name.data[0] == '#' || snapshot->freed
                          ? arena_string(&capture->arena, name.data)
                          : arena_printf(&capture->arena, "memory%zu", index);
    text_free(&name);
    if (is_own_segment(capture, region))
        return is_as_loaded(capture, region) ||
               add_data(capture, "segment", region->name, region->bytes, region->size);
    if (snapshot->freed) {
        add_number(capture, "freed", key, region->base);
        text_printf(&capture->text, ",%" PRIu64, region->size);
        return true;
    }
    return region_holds(region, hidden_value(capture->launch, HIDDEN_HOSTCALL_BUFFER), 1) ||
           add_buffer(capture, index, key);
}

static bool add_program(Capture *capture)
{
    const Module *module = capture->launch->module;
    const Text *image = &capture->record->module->image;
    char id[TARGET_ID_SIZE];
    const char *name = is_binary_object(image->data, image->length) ? "code.hsaco"
                       : module->ir                                 ? "code.ll"
                                                                    : "code.s";
    case_add_comment(&capture->text,
                     arena_printf(&capture->arena, "Launch %" PRIu64 " of %s",
                                  capture->record->number, program_invocation_short_name));
    if (!save_file(capture, name, image->data, image->length))
        return false;
    text_printf(&capture->text, " --mcpu %s --load-address 0x%" PRIx64 " --kernel ",
                target_id(&capture->session->settings.target, id), module->base);
    case_add_word(&capture->text, capture->launch->kernel->signature.name);
    return true;
}

static void add_shape(Capture *capture)
{
    const Launch *launch = &capture->record->launch;
    Text *text = &capture->text;
    unsigned axes = MIN_OF(MAX_OF(launch->dimensions, 1), 3);
    for (unsigned axis = 0; axis < axes; axis++)
        text_printf(text, "%s%" PRIu32, axis ? "," : "\n--grid ", launch->grid[axis]);
    for (unsigned axis = 0; axis < axes; axis++)
        text_printf(text, "%s%" PRIu32, axis ? "," : " --group ", launch->group[axis]);
    if (launch->offset[0] | launch->offset[1] | launch->offset[2])
        text_printf(text, " --global-offset %" PRIu64 ",%" PRIu64 ",%" PRIu64, launch->offset[0],
                    launch->offset[1], launch->offset[2]);
    if (launch->dynamic_lds_bytes)
        text_printf(text, " --dynamic-lds %" PRIu32, launch->dynamic_lds_bytes);
}

/* Those on which the order of the waves, and so a finding or a result, may depend. */
static void add_modes(Capture *capture)
{
    const Session *session = capture->session;
    Text *text = &capture->text;
    if (capture->record->wanted)
        text_add(text, " --threads 1");
    if (session->max_steps)
        text_printf(text, " --max-steps %" PRIu64, session->max_steps);
    if (session->settings.checks) {
        text_add(text, session->settings.checks == CHECK_ALL ? " --check" : " --check=");
        check_print_kinds(session->settings.checks == CHECK_ALL ? 0 : session->settings.checks,
                          text);
    }
    if (session->settings.timed)
        text_add(text, session->board_name ? " --device " : " --timing");
    if (session->board_name)
        case_add_word(text, session->board_name);
    text_add_char(text, '\n');
}

/* What the kernel left alone is still as it was, and someone who debugs it will want to see it. */
static void take_untouched(const Capture *capture)
{
    const Memory *memory = &capture->record->launcher->memory;
    const Signature *signature = &capture->launch->kernel->signature;
    for (size_t i = 0; i < signature->param_count; i++) {
        const uint8_t *bytes = launch_argument_bytes(capture->launch, i);
        for (uint32_t at = 0; bytes && at + sizeof(uint64_t) <= signature->params[i].size;
             at += sizeof(uint64_t))
            memory_find(memory, scalar_load(SCALAR_U64, bytes + at));
    }
    FOR_EACH(segment, &capture->record->module->segments)
        snapshots_take(capture->snapshots, *segment, false);
}

static int by_base(const void *a, const void *b)
{
    const Region *first = &((const Snapshot *)a)->region, *second = &((const Snapshot *)b)->region;
    if (first->base != second->base)
        return first->base < second->base ? -1 : 1;
    return (first->size < second->size) - (first->size > second->size);
}

/* The program's own memory may have been adopted twice over, and a case's buffers lie apart. */
static void remove_overlaps(Snapshots *snapshots)
{
    uint64_t end = 0;
    if (snapshots->list.count)
        qsort(snapshots->list.items, snapshots->list.count, sizeof(Snapshot), by_base);
    FOR_EACH(snapshot, &snapshots->list) {
        Region *region = &snapshot->region;
        uint64_t shared = MIN_OF(end - MIN_OF(end, region->base), region->size);
        region->base += shared;
        region->size -= shared;
        region->bytes += region->bytes ? shared : 0;
        region->written += region->written ? shared : 0;
        end = MAX_OF(end, region->base + region->size);
    }
}

static void end_line(Capture *capture)
{
    if (capture->text.data[capture->text.length - 1] != '\n')
        text_add_char(&capture->text, '\n');
}

static bool write_case(Capture *capture)
{
    const Signature *signature = &capture->launch->kernel->signature;
    if (signature->undescribed)
        return diag_error(capture->diag, NO_LOC, "it has no metadata to describe its arguments");
    take_untouched(capture);
    if (capture->snapshots->incomplete)
        return diag_error(capture->diag, NO_LOC, "there was no room for a copy of its buffers");
    remove_overlaps(capture->snapshots);
    capture->keys = ARENA_NEW(&capture->arena, const char *, capture->snapshots->list.count);
    if (!add_program(capture))
        return false;
    add_shape(capture);
    add_modes(capture);
    for (size_t i = 0; i < signature->param_count; end_line(capture), i++)
        if (!add_argument(capture, i))
            return false;
    for (size_t i = 0; i < capture->snapshots->list.count; end_line(capture), i++)
        if (!capture->keys[i] && capture->snapshots->list.items[i].region.size &&
            !add_other(capture, i))
            return false;
    add_runtime_state(capture);
    return file_write(arena_printf(&capture->arena, "%s.case", capture->stem), capture->text.data,
                      capture->text.length, capture->diag);
}

bool capture_launch(const Session *session, const LaunchRecord *record, const char *stem,
                    Diag *diag)
{
    Capture capture = {.session = session,
                       .record = record,
                       .launch = record->launcher->launch,
                       .snapshots = record->launcher->snapshots,
                       .stem = stem,
                       .diag = diag};
    bool ok = write_case(&capture);
    text_free(&capture.text);
    arena_free(&capture.arena);
    return ok;
}
