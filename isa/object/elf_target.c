/* The chip and the settings that an ELF file is for. */
#include "isa/object/elf.h"
#include "isa/object/metadata.h"
#include "isa/object/target_id.h"

/* Early v2 objects name their chip only in a note, and some not at all. */
static bool target_from_note(const Object *object, uint32_t flags, Target *target, Diag *diag)
{
    Bytes note;
    if (!note_find(object, "AMD", NOTE_ISA_VERSION, &note) || note.size < 16)
        return true;
    unsigned major = (unsigned)load_le(note.data + 4, 4),
             minor = (unsigned)load_le(note.data + 8, 4),
             stepping = (unsigned)load_le(note.data + 12, 4);
    /* LLVM writes 0:0:0 when it is given no chip. */
    if (!target_of_v2_version(major, minor, stepping, target))
        return !major ||
               diag_error_in(diag, object->name,
                             "the code is for a chip that is not supported (ISA version %u:%u:%u)",
                             major, minor, stepping);
    if ((flags & FLAGS_XNACK_V2) && target_has(target, FEATURE_XNACK))
        target->xnack = SETTING_ON;
    return true;
}

static Setting setting_from_flags(const Object *object, uint32_t flags, uint32_t v3_bit,
                                  unsigned shift)
{
    if (object->version >= 4)
        return (Setting)(flags >> shift & 3);
    return flags & v3_bit ? SETTING_ANY : SETTING_OFF;
}

/* Leaves `target` as it is if the file names none. */
static bool read_target(const Object *object, uint32_t flags, Target *target, Diag *diag)
{
    unsigned mach = flags & FLAGS_MACH;
    if (!mach || (object->version <= FIRST_CODE_OBJECT_VERSION &&
                  !(mach & ~(FLAGS_XNACK_V2 | FLAGS_TRAP_HANDLER_V2))))
        return target_from_note(object, flags, target, diag);
    const Target *chip = target_by_mach(mach);
    if (!chip)
        return diag_error_in(diag, object->name,
                             "the code is for a chip that is not supported (ELF machine flag %#x)",
                             mach);
    *target = *chip;
    if (target_has(chip, FEATURE_XNACK))
        target->xnack = setting_from_flags(object, flags, FLAGS_XNACK_V3, FLAGS_XNACK_SHIFT);
    if (target_has(chip, FEATURE_SRAMECC))
        target->sramecc = setting_from_flags(object, flags, FLAGS_SRAMECC_V3, FLAGS_SRAMECC_SHIFT);
    return true;
}

bool object_choose_target(Object *object, uint32_t flags, const Target *wanted, Diag *diag)
{
    Target own = {0};
    if (!read_target(object, flags, &own, diag))
        return false;
    object->target = wanted ? *wanted : own.name ? own : *default_target();
    if (!wanted || !own.name)
        return true;
    if (!target_runs_on(&own, wanted))
        return diag_error_in(diag, object->name, "the code is for %s, and cannot run on %s",
                             own.name, wanted->name);
    char own_id[TARGET_ID_SIZE], wanted_id[TARGET_ID_SIZE];
    if (!target_settings_agree(&own, wanted))
        diag_warning(diag, NO_LOC, "%s is for %s, so a GPU set up as %s would refuse it",
                     object->name, target_id(&own, own_id), target_id(wanted, wanted_id));
    if (own.xnack > SETTING_ANY && target_has(wanted, FEATURE_XNACK))
        object->target.xnack = own.xnack;
    if (own.sramecc > SETTING_ANY && target_has(wanted, FEATURE_SRAMECC))
        object->target.sramecc = own.sramecc;
    return true;
}
