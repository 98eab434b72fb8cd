; A comparison with an unset register is nearly always false, as junk is seldom equal to anything.
; edit: s/s_setpc_b64/v_cmp_eq_u32 vcc, 7, v20\nv_cndmask_b32 v0, v0, v1, vcc\n&/;s/next_free_vgpr .*/next_free_vgpr 64/
; gives: uninit
define i32 @unset(i32 %a, i32 %b) noinline {
  %sum = add i32 %a, %b
  ret i32 %sum
}
