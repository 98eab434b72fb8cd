/* Scopes and their variables. Each is made when it is first needed. */
#include "api/debug/interpreter/metadata.h"

#include <string.h>

static const char *attached(const IrAttachment *list)
{
    const IrMetadata *node = ir_attachment(list, "dbg");
    return node && node->kind == IR_MD_SPECIAL ? node->text : NULL;
}

/* One string for each file, so that lines can be compared by its address. */
static const char *file_of(Metadata *metadata, const char *scope)
{
    const char *node = di_child(metadata, scope, "file");
    const char *name = di_string(metadata, node, "filename");
    const char *folder = di_string(metadata, node, "directory");
    if (!name)
        return NULL;
    if (folder && *name != '/')
        name = arena_printf(&metadata->info->arena, "%s/%s", folder, name);
    if (!name_map_get(&metadata->files, name, strlen(name)))
        name_map_put(&metadata->files, name, strlen(name), (void *)name);
    return name_map_get(&metadata->files, name, strlen(name));
}

/* A change of file within a block makes no scope of its own. */
static const char *scope_node_of(Metadata *metadata, const char *node)
{
    for (unsigned i = 0; i < LIMIT_METADATA_NESTING; i++)
        if (!di_is(node = di_child(metadata, node, "scope"), "DILexicalBlockFile"))
            return node;
    return NULL;
}

static SourceVariable *new_variable(Metadata *metadata, const char *node, const SourceScope *scope)
{
    SourceVariable variable = {.name = di_string(metadata, node, "name"),
                               .type = di_type(metadata, di_child(metadata, node, "type")),
                               .scope = scope,
                               .number = metadata->info->variable_count++,
                               .is_argument = di_number(metadata, node, "arg") != 0,
                               .is_static = !scope || di_is(node, "DIGlobalVariable"),
                               .definition = node};
    return arena_copy(&metadata->info->arena, &variable, sizeof variable);
}

/* Arguments in their order, and then the rest by their lines. */
static uint64_t rank_of(Metadata *metadata, const char *variable)
{
    uint64_t argument = di_number(metadata, variable, "arg");
    return argument ? argument : UINT16_MAX + di_number(metadata, variable, "line");
}

static void declare(Metadata *metadata, const char *node)
{
    const char *scope = scope_node_of(metadata, node);
    Arena *arena = &metadata->info->arena;
    if (!di_string(metadata, node, "name"))
        return;
    if (!di_is(scope, "DISubprogram") && !di_is(scope, "DILexicalBlock")) {
        VEC_PUSH_IN(arena, &metadata->info->globals, new_variable(metadata, node, NULL));
        return;
    }
    IntValue *slot = int_map_at(&metadata->declared, (uintptr_t)scope);
    Texts *list = slot->pointer = slot->pointer ? slot->pointer : ARENA_NEW(arena, Texts, 1);
    VEC_PUSH_IN(arena, list, node);
    uint64_t rank = rank_of(metadata, node);
    size_t at = list->count - 1;
    for (; at && rank_of(metadata, list->items[at - 1]) > rank; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = node;
}

static const SourceScope *scope_for(Metadata *metadata, const char *node, const char *inlined_at)
{
    const char *const key[] = {node, inlined_at};
    Arena *arena = &metadata->info->arena;
    SourceScope *scope = name_map_get(&metadata->scopes, (const char *)key, sizeof key);
    bool is_function = di_is(node, "DISubprogram");
    if (scope || (!is_function && !di_is(node, "DILexicalBlock")) ||
        metadata->depth >= LIMIT_METADATA_NESTING)
        return scope;
    metadata->depth++;
    SourceSite outer =
        is_function
            ? metadata_site(metadata, inlined_at)
            : (SourceSite){.scope = scope_for(metadata, scope_node_of(metadata, node), inlined_at)};
    metadata->depth--;
    if (!is_function && !outer.scope)
        return NULL;
    scope = ARENA_NEW(arena, SourceScope, 1);
    *scope = (SourceScope){.kind = !is_function  ? SCOPE_BLOCK
                                   : outer.scope ? SCOPE_INLINED
                                                 : SCOPE_FUNCTION,
                           .parent = outer.scope,
                           .call = outer.line,
                           .file = file_of(metadata, node)};
    const char *flags = di_field(metadata, node, "spFlags");
    scope->is_optimised =
        is_function ? flags && strstr(flags, "Optimized") : outer.scope->is_optimised;
    if (is_function)
        scope_set_names(scope, di_string(metadata, node, "name"),
                        di_string(metadata, node, "linkageName"));
    const IntValue *declared = int_map_find(&metadata->declared, (uintptr_t)node);
    if (declared)
        FOR_EACH(variable, (Texts *)declared->pointer)
            VEC_PUSH_IN(arena, &scope->variables, new_variable(metadata, *variable, scope));
    name_map_put(&metadata->scopes, arena_copy(arena, key, sizeof key), sizeof key, scope);
    return scope;
}

SourceSite metadata_site(Metadata *metadata, const char *location)
{
    if (!metadata->info || !di_is(location, "DILocation"))
        return (SourceSite){0};
    const IntValue *known = int_map_find(&metadata->sites, (uintptr_t)location);
    if (known)
        return *(const SourceSite *)known->pointer;
    SourceSite site = {.scope = scope_for(metadata, scope_node_of(metadata, location),
                                          di_child(metadata, location, "inlinedAt"))};
    const char *file = file_of(metadata, di_child(metadata, location, "scope"));
    uint32_t line = (uint32_t)di_number(metadata, location, "line");
    if (file && line)
        site.line =
            (ProgramLine){file, line, (uint32_t)di_number(metadata, location, "column"), NULL};
    int_map_at(&metadata->sites, (uintptr_t)location)->pointer =
        arena_copy(&metadata->info->arena, &site, sizeof site);
    return site;
}

const SourceScope *metadata_function(Metadata *metadata, const IrFunction *function)
{
    return metadata->info ? scope_for(metadata, attached(function->global->attachments), NULL)
                          : NULL;
}

SourceSite metadata_site_of(Metadata *metadata, const IrInst *inst)
{
    SourceSite site = metadata_site(metadata, attached(inst->attachments));
    site.scope = site.scope ? site.scope : metadata_function(metadata, inst->parent->parent);
    return site;
}

const SourceVariable *metadata_variable(Metadata *metadata, const char *variable,
                                        const char *location)
{
    const SourceScope *scope = scope_for(metadata, scope_node_of(metadata, variable),
                                         di_child(metadata, location, "inlinedAt"));
    for (size_t i = 0; scope && i < scope->variables.count; i++)
        if (scope->variables.items[i]->definition == variable)
            return scope->variables.items[i];
    return NULL;
}

void metadata_open(Metadata *metadata, const IrModule *module)
{
    *metadata = (Metadata){.module = module};
    bool has_any = false;
    FOR_EACH(function, &module->functions)
        has_any |= attached((*function)->global->attachments) != NULL;
    if (!has_any)
        return;
    metadata->info = HEAP_NEW(DebugInfo, 1);
    FOR_EACH(node, &module->metadata)
        name_map_put(&metadata->nodes, (*node)->name, strlen((*node)->name), *node);
    FOR_EACH(node, &module->metadata)
        if ((*node)->kind == IR_MD_SPECIAL &&
            (di_is((*node)->text, "DILocalVariable") || di_is((*node)->text, "DIGlobalVariable")))
            declare(metadata, (*node)->text);
}

void metadata_close(Metadata *metadata)
{
    name_map_free(&metadata->nodes);
    name_map_free(&metadata->files);
    name_map_free(&metadata->scopes);
    int_map_free(&metadata->types);
    int_map_free(&metadata->declared);
    int_map_free(&metadata->sites);
}
