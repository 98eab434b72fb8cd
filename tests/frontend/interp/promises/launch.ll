; Promises about the launch, and about what a kernel needs of it. See ../promises.c.

; Breaks: reqd_work_group_size
; Launch: 1 1, 2 2
define amdgpu_kernel void @required_size(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) !reqd_work_group_size !{i32 2, i32 1, i32 1} {
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-flat-work-group-size
; Launch: 3 3, 2 2
define amdgpu_kernel void @flat_size(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-flat-work-group-size"="1,2" {
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-max-num-workgroups
; Launch: 3 1, 2 1
define amdgpu_kernel void @most_groups(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-max-num-workgroups"="2,1,1" {
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: uniform-work-group-size
; Launch: 3 2, 4 2
define amdgpu_kernel void @uniform_groups(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "uniform-work-group-size"="true" {
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: the hidden arguments (16 bytes)
define amdgpu_kernel void @hidden_bytes(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-implicitarg-num-bytes"="16" {
  %hidden = call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  %offset = sub i32 16, %x
  %at = getelementptr i8, ptr addrspace(4) %hidden, i32 %offset
  %v = load i32, ptr addrspace(4) %at
  store i32 %v, ptr addrspace(1) %p
  ret void
}

define void @ask_for_all(i32 %x) {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %ask, label %done
ask:
  call i32 @llvm.amdgcn.workitem.id.x()
  call i32 @llvm.amdgcn.workitem.id.y()
  call i32 @llvm.amdgcn.workitem.id.z()
  call i32 @llvm.amdgcn.workgroup.id.x()
  call i32 @llvm.amdgcn.workgroup.id.y()
  call i32 @llvm.amdgcn.workgroup.id.z()
  call ptr addrspace(4) @llvm.amdgcn.dispatch.ptr()
  call ptr addrspace(4) @llvm.amdgcn.queue.ptr()
  call ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()
  call i64 @llvm.amdgcn.dispatch.id()
  call i32 @llvm.amdgcn.lds.kernel.id()
  br label %done
done:
  ret void
}

; Breaks: amdgpu-no-workitem-id-x
define amdgpu_kernel void @no_workitem_id_x(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-workitem-id-x" {
  %always_there = call i32 @llvm.amdgcn.workitem.id.x()
  call void @ask_for_all(i32 %x) "amdgpu-no-workitem-id-x"
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-workitem-id-y
define amdgpu_kernel void @no_workitem_id_y(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-workitem-id-y" {
  call void @ask_for_all(i32 %x)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-workitem-id-z
define amdgpu_kernel void @no_workitem_id_z(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-workitem-id-z" {
  call void @ask_for_all(i32 %x)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-workgroup-id-x
define amdgpu_kernel void @no_workgroup_id_x(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-workgroup-id-x" {
  %always_there = call i32 @llvm.amdgcn.workgroup.id.x()
  call void @ask_for_all(i32 %x) "amdgpu-no-workgroup-id-x"
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-workgroup-id-y
define amdgpu_kernel void @no_workgroup_id_y(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-workgroup-id-y" {
  call void @ask_for_all(i32 %x)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-workgroup-id-z
define amdgpu_kernel void @no_workgroup_id_z(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-workgroup-id-z" {
  call void @ask_for_all(i32 %x)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-dispatch-ptr
define amdgpu_kernel void @no_dispatch_ptr(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-dispatch-ptr" {
  call void @ask_for_all(i32 %x)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-queue-ptr
define amdgpu_kernel void @no_queue_ptr(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-queue-ptr" {
  call void @ask_for_all(i32 %x)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-implicitarg-ptr
define amdgpu_kernel void @no_implicitarg_ptr(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-implicitarg-ptr" {
  call void @ask_for_all(i32 %x)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-dispatch-id
define amdgpu_kernel void @no_dispatch_id(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-dispatch-id" {
  call void @ask_for_all(i32 %x)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-lds-kernel-id
define amdgpu_kernel void @no_lds_kernel_id(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-lds-kernel-id" {
  call void @ask_for_all(i32 %x)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-queue-ptr
define amdgpu_kernel void @denied_by_the_call(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  call void @ask_for_all(i32 %x) "amdgpu-no-queue-ptr"
  call void @ask_for_all(i32 0)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: amdgpu-no-flat-scratch-init
define amdgpu_kernel void @no_flat_scratch(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) "amdgpu-no-flat-scratch-init" {
  %a = alloca i32, addrspace(5)
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %break, label %done
break:
  %flat = addrspacecast ptr addrspace(5) %a to ptr
  br label %done
done:
  store i32 1, ptr addrspace(1) %p
  ret void
}
