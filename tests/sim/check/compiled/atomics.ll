; The code for these atomics has plain loads and stores that meet, through no fault of the compiler.
; edit: s/global_atomic_or (v.*), (v[0-9]+), (.*)/global_store_dword \1, \2, \3/
; gives: race
@flag = internal addrspace(3) global i32 poison

define amdgpu_kernel void @atomics(ptr addrspace(1) noalias %words) !reqd_work_group_size !0 {
  store atomic i32 1, ptr addrspace(3) @flag syncscope("workgroup") monotonic, align 4
  store atomic i32 5, ptr addrspace(1) %words syncscope("agent") monotonic, align 4
  %mask = getelementptr i32, ptr addrspace(1) %words, i32 1
  %ones = atomicrmw or ptr addrspace(1) %mask, i32 -1 syncscope("agent") monotonic
  %bytes = getelementptr i32, ptr addrspace(1) %words, i32 2
  %low = atomicrmw add ptr addrspace(1) %bytes, i8 1 syncscope("agent") monotonic
  ret void
}

!0 = !{i32 128, i32 1, i32 1}
