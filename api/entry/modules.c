/* Loads a module with the options that the command has for assembly and source code. */
#include "api/module.h"
#include "api/options/assembly.h"
#include "api/options/source.h"

static bool read_options(const char *const *options, Words *words, LaunchRequest *request,
                         Diag *diag)
{
    OptionGroup groups[] = {assembly_options(request),
                            source_options(request, OWN_INCLUDE | OWN_VERBOSE)};
    Operands operands;
    for (; options && *options; options++)
        if (!words_add(words, *options, diag))
            return false;
    Parsed parsed = options_parse("run", groups, COUNT_OF(groups), words, &operands, diag);
    if (parsed == PARSED_HELP)
        return diag_error(diag, NO_LOC, "the library has no --help; see 'gcnsim run --help'");
    return parsed == PARSED_ALL &&
           (!operands.count ||
            diag_error(diag, NO_LOC, "'%s' is not an option", operands.items[0].text));
}

gcnsim_module *gcnsim_module_load_with(gcnsim_device *device, const char *name, const void *bytes,
                                       size_t size, const char *mcpu, unsigned flags,
                                       const char *const *options)
{
    ModuleOptions chosen;
    Words words = {0};
    LaunchRequest request = {0};
    Module *module = NULL;
    name = name ? name : "program";
    if (module_begin_loading(device, mcpu, flags, &chosen) &&
        read_options(options, &words, &request, &device->diag)) {
        chosen.assembly = request.assembly;
        chosen.source = request.source;
        module = bytes ? module_open(device, name, bytes, size, &chosen, &device->diag)
                       : module_open_file(device, name, &chosen, &device->diag);
    }
    module = module_conclude_loading(device, module);
    request_free(&request);
    words_free(&words);
    return module;
}
