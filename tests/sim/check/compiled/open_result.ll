; Part of the result is poison, which excuses any unset value but that of M0.
; options: --mcpu gfx803
; edit: /s_mov_b32 m0, -1/d
; gives: uninit
@cell = internal addrspace(3) global i32 poison

define amdgpu_kernel void @open_result(ptr addrspace(1) %out, i32 %a) !reqd_work_group_size !0 {
  store volatile i32 %a, ptr addrspace(3) @cell
  %back = load volatile i32, ptr addrspace(3) @cell
  store i32 %back, ptr addrspace(1) %out
  %count = or i32 %back, 32
  %lost = shl i32 1, %count
  %next = getelementptr i32, ptr addrspace(1) %out, i32 1
  store i32 %lost, ptr addrspace(1) %next
  ret void
}

!0 = !{i32 1, i32 1, i32 1}
