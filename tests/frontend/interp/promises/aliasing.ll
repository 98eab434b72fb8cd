; noalias, alias scopes and invariance. See ../promises.c.

; Breaks: noalias
define amdgpu_kernel void @kernel_argument(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p
  %v = load i32, ptr addrspace(1) %q
  ret void
}

; Reads may overlap; only the last store meets one.
; Breaks: noalias
define amdgpu_kernel void @only_written_bytes(ptr addrspace(1) noalias %p, ptr addrspace(1) noalias %q, i32 %x) {
  %far = getelementptr i8, ptr addrspace(1) %p, i32 16
  %a = load i32, ptr addrspace(1) %far
  %b = load i32, ptr addrspace(1) %q
  store i8 1, ptr addrspace(1) %p
  ret void
}

; Work-item 1 reads through %q what work-item 0 writes through %p.
; Breaks: noalias
; Launch: 2 1, 2 1
define amdgpu_kernel void @other_workgroup(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, i32 %x) {
  %id = call i32 @llvm.amdgcn.workgroup.id.x()
  %first = icmp eq i32 %id, 0
  br i1 %first, label %write, label %read
write:
  store i32 1, ptr addrspace(1) %p
  ret void
read:
  %v = load i32, ptr addrspace(1) %q
  ret void
}

; Breaks: noalias
define amdgpu_kernel void @through_memory_and_integers(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, i32 %x) {
  %slot = alloca ptr addrspace(1), addrspace(5)
  store ptr addrspace(1) %p, ptr addrspace(5) %slot
  %back = load ptr addrspace(1), ptr addrspace(5) %slot
  %number = ptrtoint ptr addrspace(1) %back to i64
  %next = add i64 %number, 4
  %flat = inttoptr i64 %next to ptr
  store i32 1, ptr %flat
  store i64 2, ptr addrspace(1) %p
  %other = getelementptr i8, ptr addrspace(1) %q, i32 4
  %slot2 = alloca ptr addrspace(1), addrspace(5)
  store ptr addrspace(1) %other, ptr addrspace(5) %slot
  call void @llvm.memcpy.p5.p5.i32(ptr addrspace(5) %slot2, ptr addrspace(5) %slot, i32 8, i1 false)
  %copied = load ptr addrspace(1), ptr addrspace(5) %slot2
  %v = load i32, ptr addrspace(1) %copied
  ret void
}

; Breaks: noalias
define amdgpu_kernel void @through_a_buffer(ptr addrspace(1) noalias %p, ptr addrspace(1) %q, i32 %x) {
  %buffer = call ptr addrspace(8) @llvm.amdgcn.make.buffer.rsrc.p8.p1(ptr addrspace(1) %p, i16 0, i64 64, i32 159744)
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 1, ptr addrspace(8) %buffer, i32 0, i32 0, i32 0)
  %own = load i32, ptr addrspace(1) %p
  %v = load i32, ptr addrspace(1) %q
  ret void
}

define void @copy(ptr addrspace(1) noalias %to, ptr addrspace(1) %from) {
  %v = load i32, ptr addrspace(1) %from
  store i32 %v, ptr addrspace(1) %to
  ret void
}

define void @plain_copy(ptr addrspace(1) %to, ptr addrspace(1) %from) {
  %v = load i32, ptr addrspace(1) %from
  store i32 %v, ptr addrspace(1) %to
  ret void
}

; The promise ends with each call.
; Breaks: noalias
define amdgpu_kernel void @function_argument(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  call void @copy(ptr addrspace(1) %p, ptr addrspace(1) %q)
  call void @copy(ptr addrspace(1) %q, ptr addrspace(1) %p)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: noalias
define amdgpu_kernel void @call_site(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  call void @plain_copy(ptr addrspace(1) noalias %p, ptr addrspace(1) %q)
  ret void
}

; Breaks: !noalias
define amdgpu_kernel void @scopes(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p, !alias.scope !{!1}
  store i32 2, ptr addrspace(1) %q, !noalias !{!1}
  ret void
}

; One of two scopes of a domain does not exclude; a whole other domain does.
; Breaks: !noalias
define amdgpu_kernel void @scopes_by_domain(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p, !alias.scope !{!1, !2, !4}
  store i32 2, ptr addrspace(1) %p, !noalias !{!1}
  store i32 3, ptr addrspace(1) %q, !noalias !{!4}
  ret void
}

; Breaks: !noalias
define amdgpu_kernel void @scopes_on_a_call(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p, !alias.scope !{!1}
  call void @plain_copy(ptr addrspace(1) %q, ptr addrspace(1) %q), !noalias !{!1}
  ret void
}

; Each round reads what the last one wrote, in a scope of its own.
; Breaks: !noalias
define amdgpu_kernel void @scopes_in_a_loop(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
entry:
  br label %loop
loop:
  %from = phi ptr addrspace(1) [%p, %entry], [%to, %loop]
  %i = phi i32 [0, %entry], [%next, %loop]
  %to = getelementptr i8, ptr addrspace(1) %from, i32 %x
  call void @llvm.experimental.noalias.scope.decl(metadata !5)
  %v = load i32, ptr addrspace(1) %from, !noalias !5
  store i32 %v, ptr addrspace(1) %to, !alias.scope !5
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, 3
  br i1 %more, label %loop, label %done
done:
  ret void
}

; Breaks: constant
define amdgpu_kernel void @constant_space(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %c = addrspacecast ptr addrspace(1) %q to ptr addrspace(4)
  %v = load i32, ptr addrspace(4) %c
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: constant
define amdgpu_kernel void @cast_from_constant(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %c = addrspacecast ptr addrspace(1) %q to ptr addrspace(4)
  %flat = addrspacecast ptr addrspace(4) %c to ptr
  %v = load i32, ptr %flat
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: constant
define amdgpu_kernel void @scalar_buffer_load(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %base = ptrtoint ptr addrspace(1) %q to i64
  %pair = insertelement <2 x i64> <i64 0, i64 u0x2700000000040>, i64 %base, i32 0
  %buffer = bitcast <2 x i64> %pair to <4 x i32>
  store i32 1, ptr addrspace(1) %p
  %v = call i32 @llvm.amdgcn.s.buffer.load.i32(<4 x i32> %buffer, i32 0, i32 0)
  ret void
}

; Breaks: !invariant.load
define amdgpu_kernel void @invariant_load(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p
  %v = load i32, ptr addrspace(1) %q, !invariant.load !{}
  ret void
}

; A store after the load is no clobber.
; Breaks: !amdgpu.noclobber
define amdgpu_kernel void @noclobber(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p
  %v = load i32, ptr addrspace(1) %q, !amdgpu.noclobber !{}
  store i32 2, ptr addrspace(1) %q
  ret void
}

; Breaks: llvm.invariant.start
define amdgpu_kernel void @invariant_start(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %token = call ptr @llvm.invariant.start.p1(i64 4, ptr addrspace(1) %q)
  store i32 1, ptr addrspace(1) %p
  call void @llvm.invariant.end.p1(ptr %token, i64 4, ptr addrspace(1) %q)
  store i32 2, ptr addrspace(1) %q
  ret void
}

; Breaks: !invariant.group
define amdgpu_kernel void @invariant_group(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  store i32 1, ptr addrspace(1) %p, !invariant.group !{}
  store i32 2, ptr addrspace(1) %q
  %a = load i32, ptr addrspace(1) %p, !invariant.group !{}
  %new = call ptr addrspace(1) @llvm.launder.invariant.group.p1(ptr addrspace(1) %p)
  store i32 3, ptr addrspace(1) %new, !invariant.group !{}
  ret void
}

!0 = distinct !{!0}
!1 = distinct !{!1, !0}
!2 = distinct !{!2, !0}
!3 = distinct !{!3}
!4 = distinct !{!4, !3}
!5 = !{!1}
