; What a call may do with memory and with its pointers. See ../promises.c.

@cell = addrspace(1) global i32 0
@kept = addrspace(1) global ptr addrspace(1) null

; Breaks: readonly on %p of @readonly
define amdgpu_kernel void @readonly(ptr addrspace(1) readonly %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(1) %p, ptr addrspace(1) %q
  store i32 1, ptr addrspace(1) %r
  ret void
}

; Breaks: readnone on %p
define amdgpu_kernel void @readnone(ptr addrspace(1) readnone %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(1) %p, ptr addrspace(1) %q
  %v = load i32, ptr addrspace(1) %r
  store i32 %v, ptr addrspace(1) %q
  ret void
}

; Loosens: what is read before it is written.
define amdgpu_kernel void @writeonly(ptr addrspace(1) writeonly %p, ptr addrspace(1) %q, i32 %x) {
  %at = getelementptr i8, ptr addrspace(1) %p, i32 %x
  %written = getelementptr i8, ptr addrspace(1) %p, i32 16
  store i32 1, ptr addrspace(1) %written
  %v = load i32, ptr addrspace(1) %at
  store i32 %v, ptr addrspace(1) %q
  ret void
}

define void @writes_arguments(ptr addrspace(1) %a, i32 %x) memory(read, argmem: readwrite) {
  %own = alloca i32, addrspace(5)
  store i32 1, ptr addrspace(5) %own
  %zero = icmp eq i32 %x, 0
  %to = select i1 %zero, ptr addrspace(1) @cell, ptr addrspace(1) %a
  store i32 1, ptr addrspace(1) %to
  ret void
}

; Breaks: the memory attribute of @writes_arguments
define amdgpu_kernel void @argmem(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  call void @writes_arguments(ptr addrspace(1) %p, i32 %x)
  ret void
}

define void @set(ptr addrspace(1) %a) {
  store i32 1, ptr addrspace(1) %a
  ret void
}

; Breaks: the memory attribute of @set
define amdgpu_kernel void @read_only_call(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %break, label %done
break:
  call void @set(ptr addrspace(1) %p) readonly
  br label %done
done:
  store i32 1, ptr addrspace(1) %p
  ret void
}

define i32 @reads_arguments(ptr addrspace(1) %a, i32 %x) argmemonly {
  %zero = icmp eq i32 %x, 0
  %from = select i1 %zero, ptr addrspace(1) @cell, ptr addrspace(1) %a
  %v = load i32, ptr addrspace(1) %from
  ret i32 %v
}

; Loosens: what is read where it may not be.
define amdgpu_kernel void @unreadable(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %v = call i32 @reads_arguments(ptr addrspace(1) %p, i32 %x)
  store i32 %v, ptr addrspace(1) %p
  ret void
}

; Loosens: the store through the dead pointer, unless it is overwritten.
define amdgpu_kernel void @dead_on_return(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %far = getelementptr i8, ptr addrspace(1) %p, i32 16
  call void @set(ptr addrspace(1) dead_on_return %far)
  store i32 2, ptr addrspace(1) %q
  ret void
}

; Loosens: the bytes that are left unwritten.
define amdgpu_kernel void @initializes(ptr addrspace(1) initializes((16, 20)) %p, ptr addrspace(1) %q, i32 %x) {
  %at = getelementptr i8, ptr addrspace(1) %p, i32 %x
  store i32 1, ptr addrspace(1) %at
  ret void
}

; Loosens: what is read too early.
define amdgpu_kernel void @initializes_first(ptr addrspace(1) initializes((0, 4)) %p, ptr addrspace(1) %q, i32 %x) {
  %at = getelementptr i8, ptr addrspace(1) %p, i32 %x
  %v = load i32, ptr addrspace(1) %at
  store i32 %v, ptr addrspace(1) %p
  ret void
}

; Breaks: initializes
define amdgpu_kernel void @initializes_plainly(ptr addrspace(1) initializes((0, 4)) %p, ptr addrspace(1) %q, i32 %x) {
  %at = getelementptr i8, ptr addrspace(1) %p, i32 %x
  store volatile i32 1, ptr addrspace(1) %at
  store i32 1, ptr addrspace(1) %p
  ret void
}

define void @keep(ptr addrspace(1) captures(address, read_provenance) %a) {
  store ptr addrspace(1) %a, ptr addrspace(1) @kept
  ret void
}

; Breaks: captures on %a of @keep
define amdgpu_kernel void @captured_for_reading(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  call void @keep(ptr addrspace(1) %q)
  %back = load ptr addrspace(1), ptr addrspace(1) @kept
  %v = load i32, ptr addrspace(1) %back
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(1) %back, ptr addrspace(1) %p
  store i32 1, ptr addrspace(1) %r
  ret void
}

define ptr addrspace(1) @either(ptr addrspace(1) nocapture %a, ptr addrspace(1) captures(ret: address, provenance) %b, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(1) %a, ptr addrspace(1) %b
  ret ptr addrspace(1) %r
}

; Breaks: an address is poison
define amdgpu_kernel void @captured_by_returning(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %r = call ptr addrspace(1) @either(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x)
  store i32 1, ptr addrspace(1) %r
  ret void
}

; Loosens: the pointer that is left in memory.
define amdgpu_kernel void @captured_by_storing(ptr addrspace(1) captures(none) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(1) %p, ptr addrspace(1) %q
  store ptr addrspace(1) %r, ptr addrspace(1) %q
  ret void
}

; Breaks: lifetime
define amdgpu_kernel void @store_after_lifetime(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %a = alloca i32, addrspace(5)
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  store i32 1, ptr addrspace(5) %a
  call void @llvm.lifetime.end.p5(ptr addrspace(5) %a)
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %break, label %done
break:
  store i32 2, ptr addrspace(5) %a
  br label %done
done:
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: lifetime
define amdgpu_kernel void @store_before_lifetime(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %a = alloca i32, addrspace(5)
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %use, label %start
start:
  call void @llvm.lifetime.start.p5(ptr addrspace(5) %a)
  br label %use
use:
  store i32 1, ptr addrspace(5) %a
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: !noalias.addrspace
define amdgpu_kernel void @excluded_space(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %a = alloca i32, addrspace(5)
  %private = addrspacecast ptr addrspace(5) %a to ptr
  %global = addrspacecast ptr addrspace(1) %p to ptr
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr %private, ptr %global
  %old = atomicrmw add ptr %r, i32 1 monotonic, !noalias.addrspace !{i32 5, i32 6}
  ret void
}

define void @set_flat(ptr %a) {
  %own = alloca i32, addrspace(5)
  store i32 1, ptr addrspace(5) %own
  store i32 1, ptr %a
  ret void
}

; Breaks: tail
define amdgpu_kernel void @tail(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %a = alloca i32, addrspace(5)
  %private = addrspacecast ptr addrspace(5) %a to ptr
  %global = addrspacecast ptr addrspace(1) %p to ptr
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr %private, ptr %global
  call void @set_flat(ptr %private)
  tail call void @set_flat(ptr %r)
  ret void
}

define void @stays() noreturn {
  ret void
}

; Breaks: noreturn
define amdgpu_kernel void @noreturn(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %break, label %done
break:
  call void @stays()
  br label %done
done:
  store i32 1, ptr addrspace(1) %p
  ret void
}

define void @once(i32 %x) norecurse {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %again, label %done
again:
  call void @once(i32 1)
  br label %done
done:
  ret void
}

; Breaks: norecurse
define amdgpu_kernel void @norecurse(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  call void @once(i32 %x)
  call void @once(i32 %x)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: nosync
define amdgpu_kernel void @nosync(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) nosync {
  %old = atomicrmw add ptr addrspace(1) %q, i32 1 monotonic
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %break, label %done
break:
  fence release
  br label %done
done:
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: willreturn
define amdgpu_kernel void @willreturn(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) willreturn {
  %zero = icmp eq i32 %x, 0
  br i1 %zero, label %break, label %done
break:
  call void @llvm.amdgcn.endpgm()
  br label %done
done:
  store i32 1, ptr addrspace(1) %p
  ret void
}

define void @other(ptr addrspace(1) %a) {
  ret void
}

; Breaks: !callees
define amdgpu_kernel void @callees(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %f = select i1 %zero, ptr @other, ptr @set
  call void %f(ptr addrspace(1) %p), !callees !{ptr @set}
  ret void
}
