; Promises about one value. See ../promises.c.

@fixed = addrspace(1) constant i32 0
@tile = addrspace(3) global [4 x i32] poison

define void @take(ptr addrspace(1) %a) {
  ret void
}

; Breaks: noundef
define amdgpu_kernel void @align(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %step = zext i1 %zero to i32
  %r = getelementptr i8, ptr addrspace(1) %p, i32 %step
  call void @take(ptr addrspace(1) noundef align 4 %r)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: the object has only 4
define amdgpu_kernel void @align_of_an_object(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %loose = alloca i64, align 4, addrspace(5)
  %tight = alloca i64, align 8, addrspace(5)
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(5) %loose, ptr addrspace(5) %tight
  store i64 1, ptr addrspace(5) %r, align 8
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: an address is poison
define amdgpu_kernel void @align_of_a_block(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %step = zext i1 %zero to i32
  %r = getelementptr i8, ptr addrspace(1) %p, i32 %step
  %to = getelementptr i8, ptr addrspace(1) %p, i32 64
  call void @llvm.memcpy.p1.p1.i32(ptr addrspace(1) %to, ptr addrspace(1) align 4 %r, i32 4, i1 false)
  ret void
}

; Breaks: !noundef
define amdgpu_kernel void @align_of_a_load(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %step = zext i1 %zero to i32
  %r = getelementptr i8, ptr addrspace(1) %p, i32 %step
  %slot = alloca ptr addrspace(1), addrspace(5)
  store ptr addrspace(1) %r, ptr addrspace(5) %slot
  %v = load ptr addrspace(1), ptr addrspace(5) %slot, !align !{i64 2}, !noundef !{}
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: noundef
define amdgpu_kernel void @nonnull(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(1) null, ptr addrspace(1) %p
  call void @take(ptr addrspace(1) noundef nonnull %r)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: !noundef
define amdgpu_kernel void @nonnull_load(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(1) null, ptr addrspace(1) %p
  %slot = alloca ptr addrspace(1), addrspace(5)
  store ptr addrspace(1) %r, ptr addrspace(5) %slot
  %v = load ptr addrspace(1), ptr addrspace(5) %slot, !nonnull !{}, !noundef !{}
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: dereferenceable
define amdgpu_kernel void @dereferenceable(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %back = sub i32 4096, %x
  %r = getelementptr i8, ptr addrspace(1) %p, i32 %back
  call void @take(ptr addrspace(1) dereferenceable(16) %r)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: dereferenceable_or_null
define amdgpu_kernel void @dereferenceable_or_null(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %back = sub i32 4096, %x
  %r = getelementptr i8, ptr addrspace(1) %p, i32 %back
  call void @take(ptr addrspace(1) dereferenceable_or_null(16) null)
  call void @take(ptr addrspace(1) dereferenceable_or_null(16) %r)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: !dereferenceable
define amdgpu_kernel void @dereferenceable_load(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %back = sub i32 4096, %x
  %r = getelementptr i8, ptr addrspace(1) %p, i32 %back
  %slot = alloca ptr addrspace(1), addrspace(5)
  store ptr addrspace(1) %r, ptr addrspace(5) %slot
  %v = load ptr addrspace(1), ptr addrspace(5) %slot, !dereferenceable !{i64 16}
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: sret
define amdgpu_kernel void @sret(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %back = sub i32 4096, %x
  %r = getelementptr i8, ptr addrspace(1) %p, i32 %back
  call void @take(ptr addrspace(1) sret([4 x i32]) %r)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: byref
define amdgpu_kernel void @byref(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %back = sub i32 4096, %x
  %r = getelementptr i8, ptr addrspace(1) %p, i32 %back
  call void @take(ptr addrspace(1) byref([4 x i32]) %r)
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: writable
define amdgpu_kernel void @writable(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(1) @fixed, ptr addrspace(1) %p
  call void @take(ptr addrspace(1) writable dereferenceable(4) %r)
  store i32 1, ptr addrspace(1) %p
  ret void
}

define i32 @sixteen(i32 returned %x) {
  ret i32 16
}

; Breaks: returned
define amdgpu_kernel void @returned(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %v = call i32 @sixteen(i32 %x)
  store i32 %v, ptr addrspace(1) %p
  ret void
}

define range(i128 1, 17) i128 @widen(i32 %x) {
  %wide = zext i32 %x to i128
  ret i128 %wide
}

; Loosens: a wide integer outside its range.
define amdgpu_kernel void @wide_range(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %v = call i128 @widen(i32 %x)
  store i128 %v, ptr addrspace(1) %p
  ret void
}

; Loosens: an intrinsic's argument outside its range.
define amdgpu_kernel void @range_of_an_argument(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %v = call i32 @llvm.ctpop.i32(i32 range(i32 1, 17) %x)
  store i32 %v, ptr addrspace(1) %p
  ret void
}

define nofpclass(zero) [1 x float] @wrap(i32 %x) {
  %f = uitofp i32 %x to float
  %r = insertvalue [1 x float] poison, float %f, 0
  ret [1 x float] %r
}

; Loosens: a member of the excluded class.
define amdgpu_kernel void @nofpclass_of_members(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %v = call [1 x float] @wrap(i32 %x)
  store [1 x float] %v, ptr addrspace(1) %p
  ret void
}

; Breaks: the assumption "align"
define amdgpu_kernel void @assume_align(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %step = zext i1 %zero to i32
  %r = getelementptr i8, ptr addrspace(1) %p, i32 %step
  %shifted = getelementptr i8, ptr addrspace(1) %r, i32 3
  call void @llvm.assume(i1 true) ["cold"(), "align"(ptr addrspace(1) %shifted, i64 8, i64 3)]
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: assumed nonnull
define amdgpu_kernel void @assume_nonnull(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(1) null, ptr addrspace(1) %p
  call void @llvm.assume(i1 true) ["nonnull"(ptr addrspace(1) %r)]
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: dereferenceable
define amdgpu_kernel void @assume_dereferenceable(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %back = sub i32 4096, %x
  %r = getelementptr i8, ptr addrspace(1) %p, i32 %back
  call void @llvm.assume(i1 true) ["dereferenceable"(ptr addrspace(1) %r, i64 16)]
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: assumed noundef
define amdgpu_kernel void @assume_noundef(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %v = sub nuw i32 %x, 1
  call void @llvm.assume(i1 true) ["noundef"(i32 %v)]
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Breaks: separate_storage
define amdgpu_kernel void @assume_separate(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %zero = icmp eq i32 %x, 0
  %r = select i1 %zero, ptr addrspace(1) %q, ptr addrspace(1) @fixed
  call void @llvm.assume(i1 true) ["separate_storage"(ptr addrspace(1) %p, ptr addrspace(1) %r)]
  store i32 1, ptr addrspace(1) %p
  ret void
}

; Loosens: a comparison beyond the object. Its end is in bounds, and a buffer has none.
define amdgpu_kernel void @inbounds(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %far = sub i32 32, %x
  %r = getelementptr inbounds i8, ptr addrspace(3) @tile, i32 %far
  %below = icmp ult ptr addrspace(3) %r, @tile
  %outside = getelementptr inbounds i8, ptr addrspace(1) %p, i32 -64
  %before = icmp ult ptr addrspace(1) %outside, %p
  %both = or i1 %below, %before
  %v = zext i1 %both to i32
  store i32 %v, ptr addrspace(1) %p
  ret void
}

; Loosens: an offset from null.
define amdgpu_kernel void @inbounds_of_null(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %far = sub i32 16, %x
  %r = getelementptr inbounds i8, ptr null, i32 %far
  store ptr %r, ptr addrspace(1) %p
  ret void
}

; Breaks: an address is poison
define amdgpu_kernel void @null_is_valid(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) null_pointer_is_valid {
  %r = getelementptr inbounds i8, ptr null, i32 8
  store ptr %r, ptr addrspace(1) %p
  %less = sub nuw i32 %x, 1
  %to = getelementptr i8, ptr addrspace(1) %p, i32 %less
  store i8 0, ptr addrspace(1) %to
  ret void
}

; Breaks: !amdgpu.uniform
; Launch: 2 2, 1 1
define amdgpu_kernel void @uniform(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %r = getelementptr i32, ptr addrspace(1) %p, i32 %id, !amdgpu.uniform !{}
  store i32 1, ptr addrspace(1) %r
  ret void
}

; Loosens: whether an exchange of equal values succeeds. In a loop, it does in the end.
define amdgpu_kernel void @weak(ptr addrspace(1) %p, ptr addrspace(1) %q, i32 %x) {
entry:
  %once = cmpxchg weak ptr addrspace(1) %p, i32 %x, i32 %x monotonic monotonic
  %done = extractvalue {i32, i1} %once, 1
  %flags = getelementptr i8, ptr addrspace(1) %p, i32 64
  %equal = icmp eq i32 %x, 0
  %spurious = xor i1 %done, %equal
  %result = select i1 %spurious, i8 poison, i8 1
  store i8 %result, ptr addrspace(1) %flags
  br label %retry
retry:
  %pair = cmpxchg weak ptr addrspace(1) %q, i32 0, i32 7 monotonic monotonic
  %won = extractvalue {i32, i1} %pair, 1
  br i1 %won, label %end, label %retry
end:
  ret void
}
