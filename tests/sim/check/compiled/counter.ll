; Code that finds a counter in the LDS through M0 is wrong only by a disputed rule.
; edit: s/ds_add_rtn_u32 (v[0-9]+),.*/s_mov_b32 m0, 4\ns_nop 0\nds_append \1/
; gives: value
; gives: "disputed": "the sources disagree on whether ds_append adds M0
@counters = internal addrspace(3) global [2 x i32] poison

define amdgpu_kernel void @counter(ptr addrspace(1) %out) !reqd_work_group_size !0 {
  %second = getelementptr i32, ptr addrspace(3) @counters, i32 1
  store volatile i32 10, ptr addrspace(3) @counters
  store volatile i32 20, ptr addrspace(3) %second
  %old = atomicrmw volatile add ptr addrspace(3) %second, i32 1 monotonic
  store i32 %old, ptr addrspace(1) %out
  ret void
}

!0 = !{i32 1, i32 1, i32 1}
