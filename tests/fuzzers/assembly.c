/* Whatever assembles can be written as a code object, which can be read and loaded. */
#include "isa/asm/assemble.h"
#include "isa/asm/load.h"
#include "isa/object/elf.h"
#include "isa/object/program.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Diag diag = {0};
    Object object = {0};
    Text encodings = {0}, file = {0};
    Source *source = source_from_bytes("fuzz.s", data, size, &diag);
    if (source && assemble(source, &(AssemblyOptions){.no_files = true, .encodings = &encodings},
                           &object, &diag)) {
        dwarf_add_lines(&object);
        if (object_write(&object, &file, &diag))
            program_free(program_from_bytes("fuzz.o", file.data, file.length, NULL, &diag));
    }
    text_free(&file);
    text_free(&encodings);
    object_free(&object);
    source_free(source);
    diag_free(&diag);
    return 0;
}
