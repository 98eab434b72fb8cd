#include "api/host/bundled_chip.h"

#include "isa/object/elf.h"

#include <fcntl.h>
#include <gelf.h>
#include <link.h>
#include <unistd.h>

/* The offload bundles of the loaded files, where they lie in memory. The program's comes first. */
typedef VEC(Bytes) Bundles;

static void add_bundle(Bundles *bundles, Elf *elf, uintptr_t load_address)
{
    size_t names;
    GElf_Shdr header;
    if (elf_getshdrstrndx(elf, &names) != 0)
        return;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        if (!name || !string_equal(name, ".hip_fatbin") || !(header.sh_flags & SHF_ALLOC))
            continue;
        Bytes bundle = {(const uint8_t *)(load_address + header.sh_addr), header.sh_size};
        if (is_bundle(bundle))
            VEC_PUSH(bundles, bundle);
    }
}

static int look_in_file(struct dl_phdr_info *loaded, size_t size UNUSED, void *bundles)
{
    int file =
        open(*loaded->dlpi_name ? loaded->dlpi_name : "/proc/self/exe", O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return 0;
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    if (elf)
        add_bundle(bundles, elf, loaded->dlpi_addr);
    elf_end(elf);
    close(file);
    return 0;
}

static bool can_select(Bytes bundle, const Target *target, Diag *why)
{
    uint8_t *expanded = NULL;
    bool found = bundle_select("", bundle, target, &(Bytes){0}, &expanded, why);
    free(expanded);
    return found;
}

static bool holds_code(Bytes bundle, const Target *target)
{
    Diag ignored = {0};
    bool found = can_select(bundle, target, &ignored);
    diag_free(&ignored);
    return found;
}

/* 0 unless the first bundle suits the target. */
static size_t count_suited(const Bundles *bundles, const Target *target)
{
    size_t count = 0;
    FOR_EACH(bundle, bundles)
        count += holds_code(*bundle, target);
    return holds_code(bundles->items[0], target) ? count : 0;
}

/* Code may have been built for a feature that is on, or off, and for nothing else. */
static void settle(Bytes bundle, Target *target, Setting *setting)
{
    if (*setting != SETTING_ANY)
        return;
    *setting = SETTING_OFF;
    bool off = holds_code(bundle, target);
    *setting = SETTING_ON;
    bool on = holds_code(bundle, target);
    *setting = off == on ? SETTING_ANY : on ? SETTING_ON : SETTING_OFF;
}

static Target best_for(const Bundles *bundles, Diag *diag)
{
    Target best = *default_target();
    for (size_t i = 0; i < target_count(); i++)
        if (count_suited(bundles, target_at(i)) > count_suited(bundles, &best))
            best = *target_at(i);
    Diag why = {0};
    if (!can_select(bundles->items[0], NULL, &why))
        diag_warning(diag, NO_LOC, "the chip is %s, as none could be chosen for the program: %s",
                     best.name, diag_first_error(&why)->message);
    diag_free(&why);
    settle(bundles->items[0], &best, &best.xnack);
    settle(bundles->items[0], &best, &best.sramecc);
    return best;
}

Target bundled_chip(Diag *diag)
{
    Bundles bundles = {0};
    libelf_start();
    dl_iterate_phdr(look_in_file, &bundles);
    Target target = bundles.count ? best_for(&bundles, diag) : *default_target();
    VEC_FREE(&bundles);
    return target;
}
