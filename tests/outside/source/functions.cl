typedef struct { char tag; float weight; } Pair;
typedef struct { short a, b, c; } Shorts;
typedef struct { Pair head; double tail[2]; uint count; } Nested;
typedef struct { int values[20]; char last; } Large;
typedef enum { OFF, ON } Switch;

uint halve(uint x) { return x / 2; }
float hypotenuse(float a, float b) { return hypot(a, b); }
bool is_on(Switch s, bool inverted) { return (s == ON) != inverted; }
char3 negate(char3 v) { return -v; }
Pair heavier(Pair p, Pair q) { return p.weight > q.weight ? p : q; }
Shorts rotate_shorts(Shorts s) { return (Shorts){s.b, s.c, s.a}; }
Nested count_up(int by, Nested n) { n.count += by; n.tail[1] *= 2; return n; }
Large fill(int first) {
    Large l;
    for (int i = 0; i < 20; i++)
        l.values[i] = first + i;
    l.last = -1;
    return l;
}
int ends(Large l, int by) { return (l.values[0] + l.values[19]) * by + l.last; }
int divide(int a, int b, int *remainder) { *remainder = a % b; return a / b; }
global float *largest(global float *x, local int *scratch, private int *steps) {
    *steps = scratch[0];
    return x[0] > x[1] ? x : x + 1;
}

global char spare;
global int calls;
void count(int by) { calls += by; spare = 0; }
