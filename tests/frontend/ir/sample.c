#include "tests/frontend/ir/sample.h"

IrSample ir_sample(const char *text)
{
    Diag diag = {0};
    IrSample sample = {.source = source_from_bytes("sample.ll", text, strlen(text), &diag)};
    sample.module = ir_parse(sample.source, &diag);
    EXPECT(sample.module, "line %u: %s", diag_first_error(&diag)->line,
           diag_first_error(&diag)->message);
    sample.function = ir_find_function(sample.module, "f");
    return sample;
}

const char *ir_sample_text(IrSample *sample)
{
    Text text = {0};
    ir_print_module(&text, sample->module);
    const char *kept = arena_string(&sample->arena, text_string(&text));
    text_free(&text);
    return kept;
}

void ir_sample_free(IrSample *sample)
{
    ir_module_free(sample->module);
    source_free(sample->source);
    arena_free(&sample->arena);
}

static void write_exit(Text *out, Random *random, unsigned at, unsigned blocks)
{
    unsigned next = at + 1 + (unsigned)random_below(random, MIN_OF(blocks - at, 2));
    unsigned other = (unsigned)random_below(random, blocks + 1);
    switch (random_below(random, 5)) {
    case 0: text_printf(out, "  br label %%b%u\n", next); break;
    case 1:
        text_printf(out,
                    "  %%k%u = select i1 %%go%u, i32 %%bits%u, i32 9\n"
                    "  switch i32 %%k%u, label %%b%u [ i32 0, label %%b%u  i32 1, label %%b%u"
                    "  i32 3, label %%b%u ]\n",
                    at, at, at, at, next, other, other, (unsigned)random_below(random, blocks + 1));
        break;
    default:
        text_printf(out,
                    "  %%odd%u = trunc i32 %%bits%u to i1\n  %%c%u = and i1 %%odd%u, %%go%u\n"
                    "  br i1 %%c%u, label %%b%u, label %%b%u\n",
                    at, at, at, at, at, at, other, next);
    }
}

void write_random_flow(Text *out, const char *name, Random *random, unsigned blocks)
{
    text_printf(out,
                "define i32 @%s(i32 %%x, i32 %%y) {\nentry:\n"
                "  %%v0 = alloca i32, addrspace(5)\n  %%v1 = alloca i32, addrspace(5)\n"
                "  %%fuel = alloca i32, addrspace(5)\n  store i32 %%x, ptr addrspace(5) %%v0\n"
                "  store i32 %%y, ptr addrspace(5) %%v1\n  store i32 12, ptr addrspace(5) %%fuel\n"
                "  br label %%b0\n",
                name);
    for (unsigned at = 0; at < blocks; at++) {
        text_printf(out,
                    "b%u:\n  %%old%u = load i32, ptr addrspace(5) %%v%u\n"
                    "  %%mix%u = mul i32 %%old%u, %u\n  store i32 %%mix%u, ptr addrspace(5) %%v%u\n"
                    "  %%bits%u = lshr i32 %%mix%u, 30\n",
                    at, at, random_chance(random, 50), at, at, (unsigned)random_bits(random) | 1,
                    at, random_chance(random, 50), at, at);
        text_printf(
            out,
            "  %%had%u = load i32, ptr addrspace(5) %%fuel\n  %%left%u = sub i32 %%had%u, 1\n"
            "  store i32 %%left%u, ptr addrspace(5) %%fuel\n"
            "  %%go%u = icmp sgt i32 %%left%u, 0\n",
            at, at, at, at, at, at);
        write_exit(out, random, at, blocks);
    }
    text_printf(out,
                "b%u:\n  %%r0 = load i32, ptr addrspace(5) %%v0\n"
                "  %%r1 = load i32, ptr addrspace(5) %%v1\n  %%r = sub i32 %%r0, %%r1\n"
                "  ret i32 %%r\n}\n",
                blocks);
}
