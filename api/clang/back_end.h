/* From the IR of clang's front end to a finished program: the device library is linked into it, and
 * all is optimised. `effects` are OptionEffects. */
#ifndef API_CLANG_BACK_END_H
#define API_CLANG_BACK_END_H

#include "api/clang/clang.h"

void step_add_denormal_mode(ClangStep *step, unsigned effects);
/* Both append their result. `kernels_only` drops the functions that no kernel calls. */
bool generate_code(Clang *clang, const Text *ir, unsigned effects, bool kernels_only,
                   Text *code_object);
bool generate_ir(Clang *clang, const Text *ir, unsigned effects, Text *out);

#endif
