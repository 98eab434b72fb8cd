/*
 * The columns of an opcode map:
 *
 *     OPCODE(format, value of the opcode field, name of the row, extras...)
 *
 * The format is the row's, or VOP3 where the encoding has no short form of it. The extras are:
 *
 *     NEEDS(feature), LACKS(feature)   only chips with the feature, or without it, have the row
 *     SPELT(name)                      its mnemonic, if that is not the name of the row
 *     SPELT_WITHOUT(feature, name)     the same, on chips without the feature
 *     RENAMED(name)                    as SPELT, but the name of the row assembles too
 *     ALSO("name", ...)                up to three more names that assemble
 *     FLAGS(NO_DPP | ...)              forms that the row has elsewhere, but not here
 *     MOVED(feature, format, value)    where it is on chips with the feature
 */
#ifndef ISA_ENCODING_OPCODE_MAP_H
#define ISA_ENCODING_OPCODE_MAP_H

#define OPCODE(in, value, ...) OPCODE_ENTRY(in, value, __VA_ARGS__, )
#define OPCODE_ENTRY(in, value, name, ...) \
    [OP_##name] = {.mapped = true, .place = {FORMAT_##in, (value)}, __VA_ARGS__},
#define NEEDS(feature) .needs = FEATURE_##feature
#define LACKS(feature) .lacks = FEATURE_##feature
#define SPELT(name) .spelling = #name
#define SPELT_WITHOUT(feature, name) SPELT(name), .renamed_by = FEATURE_##feature
#define RENAMED(name) SPELT(name), .keeps_row_name = true
#define ALSO(...) .old_names = {__VA_ARGS__}
#define FLAGS(forms) .flags = (forms)
#define MOVED(feature, in, value) .moved_by = FEATURE_##feature, .moved = {FORMAT_##in, (value)}

#endif
