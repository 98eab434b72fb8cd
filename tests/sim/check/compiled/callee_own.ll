; Our own convention keeps only the stack.
; every edit: s/next_free_vgpr .*/next_free_vgpr 64/;s/next_free_sgpr .*/next_free_sgpr 96/
; edit: s/s_setpc_b64/s_mov_b32 s35, 5\nv_mov_b32 v47, 5\n&/
; gives: match
; edit: s/s_setpc_b64/s_add_u32 s32, s32, 256\n&/
; gives: convention
; edit: s/s_setpc_b64/s_mov_b32 s2, 5\n&/
; gives: convention
define i32 @callee(i32 %a) noinline {
  ret i32 %a
}
