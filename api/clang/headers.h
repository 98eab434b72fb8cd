/* Keeps what the author did not write out of sight: the code of system headers, and clang's own. */
#ifndef API_CLANG_HEADERS_H
#define API_CLANG_HEADERS_H

#include "api/clang/listing.h"

bool is_system_header(const char *path);
/* Whether a line that starts with `define` is of a function from the author's own files. */
bool definition_is_authors(Listing *listing, const char *line);
/* The others may then be dropped if they are unused. Those of headers lose their lines, so that
 * where they are inlined they have the line of the call. */
void hide_headers(Listing *listing, bool keeps_variables);
/* clang names an address space in each variable's location. LLVM's passes do not expect that, and
 * drop or garble the locations of structs, of wide values and of induction variables. */
void drop_space_marks(Listing *listing);
/* Has LLVM drop all debug information as it reads the IR. */
void drop_debug_info(Listing *listing);

#endif
