; amdgpu_gfx preserves other SGPRs than C does.
; every edit: s/next_free_vgpr .*/next_free_vgpr 64/;s/next_free_sgpr .*/next_free_sgpr 96/;s/gcnsim_end/end/
; edit: s/s_setpc_b64/s_mov_b32 s72, 5\n&/
; gives: convention
; edit: s/s_setpc_b64/s_mov_b32 s35, 5\n&/
; gives: match
define amdgpu_gfx i32 @callee(i32 %a) noinline {
  ret i32 %a
}
