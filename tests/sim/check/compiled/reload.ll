; A word is read again after a store that may have reached it.
; edit: /global_load_dword/{s/global_load_dword (v[0-9]+), v[0-9]+, (s[^ ]+).*/s_waitcnt 0\ns_load_dword s9, \2, 0\ns_waitcnt 0\nv_mov_b32 \1, s9/}
; gives: scalar-cache
; edit: /global_load_dword/{s/global_load_dword (v[0-9]+), v[0-9]+, (s[^ ]+).*/s_waitcnt 0\ns_dcache_inv\ns_load_dword s9, \2, 0\ns_waitcnt 0\nv_mov_b32 \1, s9/}
; gives: match
; edit: s/s_endpgm/s_getpc_b64 s[8:9]\ns_load_dword s8, s[8:9], -4\n&/
; gives: addressing
define amdgpu_kernel void @reload(ptr addrspace(1) noalias %words, i32 %value) !reqd_work_group_size !0 {
  store volatile i32 %value, ptr addrspace(1) %words
  %again = load volatile i32, ptr addrspace(1) %words
  %next = getelementptr i32, ptr addrspace(1) %words, i32 1
  store i32 %again, ptr addrspace(1) %next
  ret void
}

!0 = !{i32 1, i32 1, i32 1}
