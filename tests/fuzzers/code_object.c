/* Any ELF file or bundle is loaded and disassembled, or refused. */
#include "isa/asm/disassemble.h"
#include "isa/asm/load.h"
#include "isa/object/elf.h"
#include "isa/object/program.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!is_binary_object(data, size))
        return 0;
    Diag diag = {0};
    Arena arena = {0};
    Program *program = program_from_bytes("fuzz.o", data, size, NULL, &diag);
    if (program) {
        FOR_EACH(kernel, &program->kernels)
            program_place(program, kernel->entry, &arena);
    }
    program_free(program);
    Object object = {0};
    Text text = {0};
    if (object_read(&object, "fuzz.o", data, size, NULL, &diag))
        disassemble(&object, &text);
    text_free(&text);
    object_free(&object);
    arena_free(&arena);
    diag_free(&diag);
    return 0;
}
