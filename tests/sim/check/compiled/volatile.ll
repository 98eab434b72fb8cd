; Each volatile write leaves memory as it was, and must happen all the same. One of poison need not.
; edit: /global_store_dword /d
; gives: volatile
; edit: /ds_write_b32/d
; gives: volatile
; edit: /global_atomic_or/d
; gives: volatile
; edit: /global_store_short/d
; gives: match
define amdgpu_kernel void @rewrite(ptr addrspace(1) noalias %data, ptr addrspace(3) %shared, ptr addrspace(1) noalias %unset) {
  %word = load volatile i32, ptr addrspace(1) %data
  store volatile i32 %word, ptr addrspace(1) %data
  %local = load volatile i32, ptr addrspace(3) %shared
  store volatile i32 %local, ptr addrspace(3) %shared
  %old = atomicrmw volatile or ptr addrspace(1) @flags, i32 1 syncscope("agent") monotonic
  store volatile i16 poison, ptr addrspace(1) %unset
  ret void
}

@flags = addrspace(1) global i32 1
