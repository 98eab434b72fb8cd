; A scalar load of a dword may be widened over a half that was stored, but must not serve it.
; edit: /global_load_ushort.*] glc/{s/global_load_ushort (v[0-9]+), v[0-9]+, (s[^ ]+).*/s_waitcnt 0\ns_load_dword s9, \2, 0\ns_waitcnt 0\nv_mov_b32 \1, s9/}
; gives: match
; edit: /global_store_short.*offset:4/{s/.*, (s[^ ]+).*/&\ns_waitcnt 0\ns_load_dword s9, \1, 4/}
; gives: scalar-cache
; edit: /global_load_ushort.*] glc/{s/global_load_ushort (v[0-9]+), v[0-9]+, (s[^ ]+).*/s_waitcnt 0\ns_load_dword s9, \2, 0\ns_waitcnt 0\nv_mov_b32 \1, s9/};/offset:2 glc/s/global_load_ushort (v[0-9]+).*/v_lshrrev_b32_e64 \1, 16, s9/
; gives: scalar-cache
define amdgpu_kernel void @widened(ptr addrspace(1) noalias %halves, i16 %value) !reqd_work_group_size !0 {
  %second = getelementptr i16, ptr addrspace(1) %halves, i32 1
  store volatile i16 %value, ptr addrspace(1) %second
  %low = load volatile i16, ptr addrspace(1) %halves, align 4
  %high = load volatile i16, ptr addrspace(1) %second
  %sum = add i16 %low, %high
  %third = getelementptr i16, ptr addrspace(1) %halves, i32 2
  store volatile i16 %sum, ptr addrspace(1) %third
  %again = load volatile i16, ptr addrspace(1) %third
  ret void
}

!0 = !{i32 1, i32 1, i32 1}
