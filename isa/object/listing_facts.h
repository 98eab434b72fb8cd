/* What reading a listing has shown of where it came from. */
#ifndef ISA_OBJECT_LISTING_FACTS_H
#define ISA_OBJECT_LISTING_FACTS_H

#include "core/base.h"

/* Stands for an address that an object file leaves to the linker, when its listing does not name
 * it. */
#define UNLINKED_SYMBOL "an address for the linker to fill in"

typedef enum {
    LISTING_WRITTEN,  /* as far as can be told, by hand */
    LISTING_COMPILED, /* by LLVM: its assembly without the directives, or llvm-objdump's */
    LISTING_SHADER,   /* by a graphics driver, whose user SGPRs only it knows */
} ListingOrigin;

typedef struct {
    ListingOrigin origin;
    bool is_paste;        /* it has lines that no assembler takes, such as a tool's header */
    bool states_chip;     /* or the options do */
    bool chip_is_guessed; /* it is not the default either */
    /* A shader's header may place the workgroup ids: a set of axes, after so many SGPRs. */
    uint8_t user_sgpr_count, group_axes;

    size_t refused;          /* instructions that the chip does not take */
    size_t with_bytes;       /* those that a comment gives the bytes of */
    size_t unlike_bytes;     /* whose text, which counts, gives other bytes */
    size_t taken_from_bytes; /* whose text is in a syntax that is not LLVM's */
} ListingFacts;

#endif
