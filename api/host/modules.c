/* A session's modules. Their segments live in the Device's memory, and launches borrow them. */
#include "api/host/state.h"

static void add(Session *session, Module *module, const void *bytes, size_t size)
{
    SessionModule *loaded = HEAP_NEW(SessionModule, 1);
    loaded->module = module;
    loaded->hash = hash_bytes(bytes, size);
    text_add_bytes(&loaded->image, bytes, size);
    FOR_EACH(segment, &module->program->segments)
        if (segment->size)
            VEC_PUSH(&loaded->segments, memory_find(&session->device->memory, segment->address));
    pthread_mutex_lock(&session->lock);
    FOR_EACH(segment, &loaded->segments)
        table_add(&session->table, *segment, false);
    VEC_PUSH(&session->modules, loaded);
    pthread_mutex_unlock(&session->lock);
}

static bool map_only(Module *module, Diag *diag)
{
    module->device->memory.scope = module;
    return program_map(module->program, &module->device->memory, diag);
}

static Module *load(Session *session, const char *name, const void *bytes, size_t size,
                    bool (*start)(Module *module, Diag *diag), Text *error)
{
    Device *device = session->device;
    char id[TARGET_ID_SIZE];
    ModuleOptions options = {.mcpu = target_id(&session->settings.target, id)};
    pthread_mutex_lock(&session->loading);
    device_begin(device);
    Module *module = module_open(device, name, bytes, size, &options, &device->diag);
    if (module && !start(module, &device->diag)) {
        gcnsim_module_free(module);
        module = NULL;
    }
    if (device_conclude(device, module != NULL) == GCNSIM_OK)
        add(session, module, bytes, size);
    else
        text_add(error, gcnsim_error(device));
    pthread_mutex_unlock(&session->loading);
    return module;
}

Module *session_load(Session *session, const char *name, const void *bytes, size_t size,
                     Text *error)
{
    return load(session, name, bytes, size, module_start, error);
}

Module *session_load_unstarted(Session *session, const char *name, const void *bytes, size_t size,
                               Text *error)
{
    return load(session, name, bytes, size, map_only, error);
}

static size_t position_of(const Session *session, const Module *module)
{
    size_t position = session->modules.count - 1;
    while (session->modules.items[position]->module != module)
        position--;
    return position;
}

SessionModule *session_module(const Session *session, const Module *module)
{
    return session->modules.items[position_of(session, module)];
}

void session_unload(Session *session, Module *module)
{
    if (!module)
        return;
    pthread_mutex_lock(&session->lock);
    size_t position = position_of(session, module);
    SessionModule *loaded = session->modules.items[position];
    VEC_REMOVE(&session->modules, position);
    FOR_EACH(segment, &loaded->segments)
        table_remove(&session->table, *segment, false);
    VEC_PUSH(&session->retired_modules, loaded);
    pthread_mutex_unlock(&session->lock);
    modules_release_retired(session);
}

static SessionModule *take_retired(Session *session)
{
    pthread_mutex_lock(&session->lock);
    SessionModule *retired = !session->running && session->retired_modules.count
                                 ? VEC_POP(&session->retired_modules)
                                 : NULL;
    pthread_mutex_unlock(&session->lock);
    return retired;
}

void modules_release_retired(Session *session)
{
    for (SessionModule *retired; (retired = take_retired(session));) {
        pthread_mutex_lock(&session->loading);
        gcnsim_module_free(retired->module);
        pthread_mutex_unlock(&session->loading);
        text_free(&retired->image);
        VEC_FREE(&retired->segments);
        free(retired);
    }
}
