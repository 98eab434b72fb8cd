; A wave32 has 32 lanes to preserve, and exec_hi is no part of its EXEC.
; options: --mcpu gfx1200
; every edit: s/next_free_vgpr .*/next_free_vgpr 64/;s/gcnsim_end/end/
; edit: s/s_setpc_b64/s_mov_b32 exec_hi, 5\n&/
; gives: match
; edit: s/s_setpc_b64/s_not_b32 exec_lo, exec_lo\nv_mov_b32 v20, 5\ns_not_b32 exec_lo, exec_lo\n&/
; gives: convention
; edit: s/s_setpc_b64/scratch_store_b32 off, v40, s32\nscratch_load_b32 v40, off, s32\ns_wait_storecnt 0\n&/;s/private_segment_fixed_size .*/private_segment_fixed_size 64/
; gives: convention
; edit: s/s_setpc_b64/scratch_store_b32 off, v40, s32\nscratch_load_b32 v40, off, s32\ns_wait_loadcnt 0\n&/;s/private_segment_fixed_size .*/private_segment_fixed_size 64/
; gives: match
; edit: s/next_free_vgpr 64/next_free_vgpr 33/;s/s_setpc_b64/v_mov_b32 v39, 5\n&/
; gives: match
; edit: s/next_free_vgpr 64/next_free_vgpr 32/;s/s_setpc_b64/v_mov_b32 v32, 5\n&/
; gives: resources
define i32 @callee(i32 %a, i32 %b) noinline {
  %product = mul i32 %a, %b
  ret i32 %product
}
