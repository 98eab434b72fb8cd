; Without the label that marks our own convention, a function is held to that of C.
; every edit: s/next_free_vgpr .*/next_free_vgpr 64/;s/next_free_sgpr .*/next_free_sgpr 96/;s/gcnsim_end/end/
; edit: s/s_setpc_b64/s_mov_b32 s35, 5\n&/
; gives: convention
; edit: s/s_setpc_b64/s_mov_b32 s95, 5\n&/
; gives: match
; edit: s/s_setpc_b64/v_mov_b32 v47, 5\n&/
; gives: convention
; edit: s/s_setpc_b64/v_mov_b32 v48, 5\n&/
; gives: match
; edit: s/s_setpc_b64/s_not_b64 exec, exec\nv_mov_b32 v20, 5\ns_not_b64 exec, exec\n&/
; gives: convention
; edit: s/s_setpc_b64/s_setreg_imm32_b32 hwreg(HW_REG_MODE, 4, 2), 1\ns_nop 1\n&/
; gives: convention
; edit: s/s_setpc_b64/buffer_store_dword v40, off, s[0:3], s32\nbuffer_load_dword v40, off, s[0:3], s32\n&/;s/private_segment_fixed_size .*/private_segment_fixed_size 64/
; gives: convention
define i32 @callee(i32 %a, i32 %b) noinline {
  %low = icmp ult i32 %a, 100
  br i1 %low, label %small, label %done
small:
  %ratio = udiv i32 1000, %b
  br label %done
done:
  %result = phi i32 [ %a, %0 ], [ %ratio, %small ]
  ret i32 %result
}
