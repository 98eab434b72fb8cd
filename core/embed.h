/* Builds a text file of the source tree into the program. See sim/timing/rules.mk for its rule. */
#ifndef CORE_EMBED_H
#define CORE_EMBED_H

#define EMBED_TEXT(name, path)                                                  \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n" \
            ".popsection\n");                                                   \
    extern const char name[] __attribute__((visibility("hidden")))

#endif
