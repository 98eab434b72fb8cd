#include "tests/frontend/lower/maze.h"

#include "core/random.h"

const char maze_prelude[] = "declare i32 @llvm.amdgcn.workitem.id.x()\n"
                            "define internal i32 @nest(i32 %x, i32 %depth) noinline {\n"
                            "  %last = icmp eq i32 %depth, 0\n"
                            "  br i1 %last, label %leaf, label %deeper\n"
                            "deeper:\n"
                            "  %less = sub i32 %depth, 1\n"
                            "  %y = mul i32 %x, 5\n"
                            "  %inner = call i32 @nest(i32 %y, i32 %less)\n"
                            "  %sum = add i32 %inner, %x\n"
                            "  ret i32 %sum\n"
                            "leaf:\n"
                            "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n"
                            "  ret i32 %id\n"
                            "}\n";

typedef struct {
    Text *out;
    Random random;
    MazeShape shape;
    unsigned next; /* names a new value */
} Maze;

static unsigned below(Maze *maze, unsigned limit)
{
    return (unsigned)random_below(&maze->random, limit);
}

/* Even variables are computed from even ones, so only control flow can make them diverge. */
static unsigned read_variable(Maze *maze, bool even)
{
    unsigned variable = below(maze, maze->shape.variables) & (even ? ~1u : ~0u);
    text_printf(maze->out, "  %%t%u = load i32, ptr addrspace(5) %%v%u\n", maze->next, variable);
    return maze->next++;
}

static void add_statement(Maze *maze)
{
    static const char *const operations[] = {"add", "xor", "sub", "mul"};
    unsigned variable = below(maze, maze->shape.variables), kind = below(maze, 10);
    unsigned x = read_variable(maze, variable % 2 == 0), y = read_variable(maze, variable % 2 == 0);
    unsigned n = maze->next++;
    Text *out = maze->out;
    if (kind == 0) {
        text_printf(out, "  %%p%u = getelementptr [64 x i32], ptr addrspace(1) %%row, i32 %u\n", n,
                    variable);
        text_printf(out, "  store i32 %%t%u, ptr addrspace(1) %%p%u\n", x, n);
        return;
    }
    if (kind == 1 && maze->shape.calls && variable % 2)
        text_printf(out,
                    "  %%d%u = and i32 %%t%u, 3\n  %%t%u = call i32 @nest(i32 %%t%u, i32 %%d%u)\n",
                    n, y, n, x, n);
    else if (kind == 2)
        text_printf(out,
                    "  %%w%u = zext i32 %%t%u to i64\n  %%m%u = mul i64 %%w%u, 81985529216486895\n"
                    "  %%h%u = lshr i64 %%m%u, 19\n  %%t%u = trunc i64 %%h%u to i32\n",
                    n, x, n, n, n, n, n, n);
    else if (kind <= 4)
        n = x;
    else
        text_printf(out, "  %%t%u = %s i32 %%t%u, %%t%u\n", n, operations[below(maze, 4)], x, y);
    text_printf(out, "  store i32 %%t%u, ptr addrspace(5) %%v%u\n", n, variable);
}

static unsigned later_block(Maze *maze, unsigned block)
{
    unsigned left = maze->shape.blocks - block;
    return block + 1 + below(maze, below(maze, 4) ? MIN_OF(left, 3) : left);
}

/* A branch backwards has fuel of its own, which runs out. */
static void add_branch(Maze *maze, unsigned b)
{
    Text *out = maze->out;
    bool uniform = below(maze, 2);
    unsigned x = read_variable(maze, uniform), y = read_variable(maze, uniform);
    text_printf(out, "  %%c%u = icmp ule i32 %%t%u, %%t%u\n", b, x, y);
    unsigned near = below(maze, 4) ? b + 1 : later_block(maze, b);
    if (below(maze, 4)) {
        text_printf(out, "  br i1 %%c%u, label %%b%u, label %%b%u\n", b, later_block(maze, b),
                    near);
        return;
    }
    text_printf(
        out,
        "  %%had%u = load i32, ptr addrspace(5) %%fuel%u\n  %%has%u = sub i32 %%had%u, 1\n"
        "  store i32 %%has%u, ptr addrspace(5) %%fuel%u\n  %%any%u = icmp sgt i32 %%had%u, 0\n"
        "  %%again%u = and i1 %%any%u, %%c%u\n",
        b, b, b, b, b, b, b, b, b, b, b);
    text_printf(out, "  br i1 %%again%u, label %%b%u, label %%b%u\n", b,
                b - below(maze, MIN_OF(b + 1, 5)), near);
}

void add_maze(Text *module, uint64_t seed, MazeShape shape)
{
    Maze maze = {module, {seed}, shape, 0};
    text_printf(module,
                "define amdgpu_kernel void @maze%llu(ptr addrspace(1) %%out, i32 %%key) %s {\n",
                (unsigned long long)seed,
                shape.few_registers ? "\"amdgpu-num-vgpr\"=\"24\" \"amdgpu-num-sgpr\"=\"40\"" : "");
    text_add(module, "  %id = call i32 @llvm.amdgcn.workitem.id.x()\n  %mixed = xor i32 %id, %key\n"
                     "  %row = getelementptr i32, ptr addrspace(1) %out, i32 %id\n");
    for (unsigned v = 0; v < shape.variables; v++)
        text_printf(module,
                    "  %%v%u = alloca i32, addrspace(5)\n  %%first%u = mul i32 %%%s, %u\n"
                    "  store i32 %%first%u, ptr addrspace(5) %%v%u\n",
                    v, v, v % 2 ? "mixed" : "key", below(&maze, INT32_MAX) | 1, v, v);
    for (unsigned b = 0; b < shape.blocks; b++)
        text_printf(
            module,
            "  %%fuel%u = alloca i32, addrspace(5)\n  store i32 3, ptr addrspace(5) %%fuel%u\n", b,
            b);
    text_add(module, "  br label %b0\n");
    for (unsigned b = 0; b < shape.blocks; b++) {
        text_printf(module, "b%u:\n", b);
        for (unsigned count = below(&maze, 6); count--;)
            add_statement(&maze);
        add_branch(&maze, b);
    }
    text_printf(module, "b%u:\n", shape.blocks);
    for (unsigned v = 0; v < shape.variables; v++)
        text_printf(module,
                    "  %%last%u = load i32, ptr addrspace(5) %%v%u\n"
                    "  %%to%u = getelementptr [64 x i32], ptr addrspace(1) %%row, i32 %u\n"
                    "  store i32 %%last%u, ptr addrspace(1) %%to%u\n",
                    v, v, v, shape.variables + v, v, v);
    text_add(module, "  ret void\n}\n");
}
