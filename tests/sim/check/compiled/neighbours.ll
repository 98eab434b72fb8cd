; Two waves of a workgroup processor swap values through global memory.
; options: --mcpu gfx1200
; edit: /global_inv/d
; gives: race
; edit: /s_wait_storecnt/d
; gives: race
; edit: /global_inv/d;s/workgroup_processor_mode 1/workgroup_processor_mode 0/
; gives: match
; edit: /s_barrier_wait/d
; gives: race
define amdgpu_kernel void @neighbours(ptr addrspace(1) noalias %data, ptr addrspace(1) noalias %out) !reqd_work_group_size !0 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %mine = getelementptr [64 x i32], ptr addrspace(1) %data, i32 %group, i32 %id
  store i32 %id, ptr addrspace(1) %mine
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  %low = and i32 %id, 31
  %other = getelementptr [64 x i32], ptr addrspace(1) %data, i32 %group, i32 %low
  %value = load i32, ptr addrspace(1) %other
  %result = getelementptr [64 x i32], ptr addrspace(1) %out, i32 %group, i32 %id
  store i32 %value, ptr addrspace(1) %result
  ret void
}

!0 = !{i32 64, i32 1, i32 1}
