#include "core/limits.h"
#include "isa/object/elf.h"
#include "isa/object/target_id.h"

#include <inttypes.h>
#include <string.h>
#include <zlib.h>
#include <zstd.h>

static const char bundle_magic[] = "__CLANG_OFFLOAD_BUNDLE__";
static const char compressed_magic[] = "CCOB";

static bool has_magic(Bytes file, const char *magic)
{
    return file.size >= strlen(magic) && memcmp(file.data, magic, strlen(magic)) == 0;
}

bool is_bundle(Bytes file)
{
    return has_magic(file, bundle_magic) || has_magic(file, compressed_magic);
}

bool is_binary_object(const void *bytes, size_t size)
{
    Bytes file = {bytes, size};
    return has_magic(file, ELFMAG) || is_bundle(file);
}

static bool take_number(Bytes file, size_t *at, uint64_t *number)
{
    if (file.size - *at < 8)
        return false;
    *number = load_le(file.data + *at, 8);
    *at += 8;
    return true;
}

/* With no chip wanted, RDNA's code is the last resort, as older releases passed it over. */
typedef enum { FIT_NONE, FIT_LAST_RESORT, FIT_GENERIC, FIT_CHIP } Fit;

/* An id looks like "hipv4-amdgcn-amd-amdhsa--gfx906:xnack-". */
static Fit fit_of_entry(const char *id, const Target *wanted)
{
    Diag ignored = {0};
    Target own;
    bool is_ours = strstr(id, "amdgcn") && target_parse_with_triple(id, &own, NO_LOC, &ignored);
    diag_free(&ignored);
    if (!is_ours || (wanted && !target_settings_agree(&own, wanted)))
        return FIT_NONE;
    if (!wanted && target_has(&own, FEATURE_WAVE32))
        return FIT_LAST_RESORT;
    if (own.generic)
        return !wanted || target_runs_on(&own, wanted) ? FIT_GENERIC : FIT_NONE;
    return !wanted || wanted->elf_mach == own.elf_mach ? FIT_CHIP : FIT_NONE;
}

static bool select_entry(const char *name, Bytes bundle, const Target *target, Bytes *code,
                         Text *ids, Diag *diag)
{
    size_t at = strlen(bundle_magic);
    uint64_t count, offset, size, id_length;
    if (!take_number(bundle, &at, &count))
        return diag_error_in(diag, name, "the offload bundle is cut short");
    Fit best = FIT_NONE;
    for (uint64_t i = 0; i < count && best != FIT_CHIP; i++) {
        if (!take_number(bundle, &at, &offset) || !take_number(bundle, &at, &size) ||
            !take_number(bundle, &at, &id_length) || id_length > bundle.size - at ||
            offset > bundle.size || size > bundle.size - offset)
            return diag_error_in(diag, name, "the offload bundle is cut short");
        text_add(ids, i ? ", " : "");
        size_t id_start = ids->length;
        text_add_bytes(ids, bundle.data + at, id_length);
        at += id_length;
        Fit fit = fit_of_entry(text_string(ids) + id_start, target);
        if (fit > best) {
            best = fit;
            *code = (Bytes){bundle.data + offset, size};
        }
    }
    char id[TARGET_ID_SIZE];
    return best != FIT_NONE ||
           diag_error_in(diag, name, "the offload bundle has no code for %s; it holds %s",
                         target ? target_id(target, id) : "any supported chip",
                         count ? text_string(ids) : "nothing");
}

static bool decompress(unsigned method, Bytes from, uint8_t *to, size_t size)
{
    enum { METHOD_ZLIB, METHOD_ZSTD };
    uLongf written = size;
    if (method == METHOD_ZLIB)
        return uncompress(to, &written, from.data, from.size) == Z_OK && written == size;
    /* Version 1 does not say where its data ends, and another bundle may follow. */
    size_t frame = ZSTD_findFrameCompressedSize(from.data, from.size);
    return method == METHOD_ZSTD && !ZSTD_isError(frame) &&
           ZSTD_decompress(to, size, from.data, frame) == size;
}

/* The header has a version, a method, from version 2 its own size, the plain size, and a hash. */
static bool expand(const char *name, Bytes *bundle, uint8_t **expanded, Diag *diag)
{
    enum { VERSION_AT = 4, METHOD_AT = 6, SIZES_AT = 8, HASH_BYTES = 8, LAST_VERSION = 3 };
    if (bundle->size < SIZES_AT)
        return diag_error_in(diag, name, "the offload bundle is cut short");
    unsigned version = (unsigned)load_le(bundle->data + VERSION_AT, 2);
    if (!version || version > LAST_VERSION)
        return diag_error_in(diag, name,
                             "version %u of compressed offload bundles is not supported", version);
    unsigned width = version == LAST_VERSION ? 8 : 4;
    size_t size_at = SIZES_AT + (version > 1 ? width : 0), data_at = size_at + width + HASH_BYTES;
    if (bundle->size < data_at)
        return diag_error_in(diag, name, "the offload bundle is cut short");
    uint64_t size = load_le(bundle->data + size_at, width);
    if (size > LIMIT_OBJECT_FILE_BYTES)
        return diag_error_in(diag, name,
                             "the offload bundle expands to more than the limit of %" PRIu64 " MiB",
                             LIMIT_OBJECT_FILE_BYTES >> 20);
    Bytes data = {bundle->data + data_at, bundle->size - data_at};
    unsigned method = (unsigned)load_le(bundle->data + METHOD_AT, 2);
    *expanded = HEAP_NEW(uint8_t, size + 1);
    *bundle = (Bytes){*expanded, size};
    return (decompress(method, data, *expanded, size) && has_magic(*bundle, bundle_magic)) ||
           diag_error_in(diag, name, "the compressed offload bundle is damaged or cut short");
}

bool bundle_select(const char *name, Bytes bundle, const Target *target, Bytes *code,
                   uint8_t **expanded, Diag *diag)
{
    if (has_magic(bundle, compressed_magic) && !expand(name, &bundle, expanded, diag))
        return false;
    Text ids = {0};
    bool found = select_entry(name, bundle, target, code, &ids, diag);
    text_free(&ids);
    return found;
}
