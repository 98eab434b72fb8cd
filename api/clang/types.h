/* The types of the source, read from the debug information of a listing. */
#ifndef API_CLANG_TYPES_H
#define API_CLANG_TYPES_H

#include "api/clang/listing.h"
#include "core/fields.h"

/* What a value is made of or, for a pointer, what it points to; SCALAR_UNKNOWN if that is mixed. */
ScalarType type_element(Listing *listing, const char *type);
/* Empty for `void`, and for a type of more than LIMIT_FIELDS_BYTES. */
Fields type_fields(Listing *listing, const char *type, Arena *arena);

#endif
