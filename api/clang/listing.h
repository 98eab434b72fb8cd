/*
 * IR as clang's front end prints it, line by line. It is edited as text, because our own parser
 * does not keep all that LLVM must get back.
 */
#ifndef API_CLANG_LISTING_H
#define API_CLANG_LISTING_H

#include "api/clang/options.h"
#include "core/map.h"

/* Ready when zeroed. */
typedef struct {
    Arena arena;
    WordList lines;
    IntMap nodes;      /* what follows `!7 = `, by that number */
    IntMap groups;     /* what follows `attributes #7 = ` */
    IntMap parameters; /* see listing_parameter */
} Listing;

void listing_read(Listing *listing, const char *ir);
void listing_write(const Listing *listing, Text *out);
void listing_free(Listing *listing);

/* These take and give "" where there is nothing. */

/* The node for a text that starts with `!7`. */
const char *listing_node(const Listing *listing, const char *reference);
/* The attributes for a text that starts with `#7`, from their opening brace. */
const char *listing_group(const Listing *listing, const char *reference);
/* The text from the value of a node's field on. */
const char *node_field(const char *node, const char *field);
const char *node_string(Listing *listing, const char *node, const char *field);
const char *node_child(const Listing *listing, const char *node, const char *field);
/* The reference to the DISubprogram of a line that starts with `define`. */
const char *definition_subprogram(const char *line);
/* The DILocalVariable of that subprogram's parameter, counted from 0. */
const char *listing_parameter(const Listing *listing, const char *subprogram, size_t position);

#endif
