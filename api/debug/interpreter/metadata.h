/* The IR's debug information, which its parser keeps only as text. */
#ifndef API_DEBUG_INTERPRETER_METADATA_H
#define API_DEBUG_INTERPRETER_METADATA_H

#include "frontend/ir/ir.h"
#include "isa/object/debug_info.h"

typedef VEC(const char *) Texts;

/* A node is known by its text, which is `!DIKind(field: value, ...)` or `!7`. */
typedef struct {
    const IrModule *module;
    DebugInfo *info;
    NameMap nodes, files;
    NameMap scopes; /* by a pair of nodes: the scope's own, and the call that it was inlined at */
    IntMap types, declared; /* by a node; `declared` has the Texts of a scope's variables */
    IntMap sites;           /* SourceSites, by the node of a location */
    unsigned depth;
} Metadata;

typedef struct {
    ProgramLine line;
    const SourceScope *scope;
} SourceSite;

/* `info` stays NULL if the module has no debug information; else it is the caller's to free. */
void metadata_open(Metadata *metadata, const IrModule *module);
void metadata_close(Metadata *metadata);

SourceSite metadata_site(Metadata *metadata, const char *location); /* zeros for NULL */
SourceSite metadata_site_of(Metadata *metadata, const IrInst *inst);
const SourceScope *metadata_function(Metadata *metadata, const IrFunction *function); /* or NULL */
/* The variable as it is in the inlined copy that holds the location, or NULL. */
const SourceVariable *metadata_variable(Metadata *metadata, const char *variable,
                                        const char *location);

/* metadata_nodes.c */
const char *di_text(const Metadata *metadata, const char *reference); /* NULL if there is none */
bool di_is(const char *node, const char *kind);
/* What stands between the first brackets, split at its own commas. */
Texts split_operands(Arena *arena, const char *text);
const char *di_field(Metadata *metadata, const char *node, const char *name); /* or NULL */
const char *di_child(Metadata *metadata, const char *node, const char *name);
const char *di_string(Metadata *metadata, const char *node, const char *name);
uint64_t di_number(Metadata *metadata, const char *node, const char *name);
const SourceType *di_type(Metadata *metadata, const char *node);

enum { LIMIT_METADATA_NESTING = 200 };

#endif
