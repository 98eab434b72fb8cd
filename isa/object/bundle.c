#include "isa/object/elf.h"

#include <string.h>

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

/* An id looks like "hipv4-amdgcn-amd-amdhsa--gfx906:xnack-". */
static const Target *target_of_entry(const char *id)
{
    const char *chip = strstr(id, "-gfx");
    if (!chip || !strstr(id, "amdgcn"))
        return NULL;
    char name[TARGET_ID_SIZE] = {0};
    memcpy(name, chip + 1, MIN_OF(strcspn(chip + 1, ":"), sizeof name - 1));
    return target_by_name(name);
}

static bool select_entry(const char *name, Bytes bundle, const Target *target, Bytes *code,
                         Text *ids, Diag *diag)
{
    size_t at = strlen(bundle_magic);
    uint64_t count, offset, size, id_length;
    if (!take_number(bundle, &at, &count))
        return diag_error_in(diag, name, "the offload bundle is cut short");
    for (uint64_t i = 0; i < count; i++) {
        if (!take_number(bundle, &at, &offset) || !take_number(bundle, &at, &size) ||
            !take_number(bundle, &at, &id_length) || id_length > bundle.size - at ||
            offset > bundle.size || size > bundle.size - offset)
            return diag_error_in(diag, name, "the offload bundle is cut short");
        text_add(ids, i ? ", " : "");
        size_t id_start = ids->length;
        text_add_bytes(ids, bundle.data + at, id_length);
        at += id_length;
        const Target *found = target_of_entry(text_string(ids) + id_start);
        if (found && (!target || found->elf_mach == target->elf_mach)) {
            *code = (Bytes){bundle.data + offset, size};
            return true;
        }
    }
    return diag_error_in(diag, name, "the offload bundle has no code for %s; it holds %s",
                         target ? target->name : "gfx6 to gfx9",
                         count ? text_string(ids) : "nothing");
}

bool bundle_select(const char *name, Bytes bundle, const Target *target, Bytes *code, Diag *diag)
{
    if (has_magic(bundle, compressed_magic))
        return diag_error_in(diag, name,
                             "compressed offload bundles are not supported; compile with "
                             "--no-offload-compress");
    Text ids = {0};
    bool found = select_entry(name, bundle, target, code, &ids, diag);
    text_free(&ids);
    return found;
}
