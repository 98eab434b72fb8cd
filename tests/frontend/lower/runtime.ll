; Memory, calls and cross-lane work. Every function must match when run both ways.
@table = internal addrspace(4) constant [4 x i16] [i16 3, i16 -1, i16 400, i16 9]
@entries = internal addrspace(4) constant [2 x ptr addrspace(4)] [ptr addrspace(4) @table, ptr addrspace(4) getelementptr (i16, ptr addrspace(4) @table, i64 2)]
@tile = internal addrspace(3) global [1024 x i32] poison

define i16 @constant_data(i1 %which) {
  %index = zext i1 %which to i32
  %entry = getelementptr ptr addrspace(4), ptr addrspace(4) @entries, i32 %index
  %pointer = load ptr addrspace(4), ptr addrspace(4) %entry
  %value = load i16, ptr addrspace(4) %pointer
  ret i16 %value
}

define amdgpu_kernel void @unaligned(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias %in) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr [13 x i8], ptr addrspace(1) %in, i32 %id, i32 1
  %value = load <3 x i32>, ptr addrspace(1) %from, align 1
  %to = getelementptr [14 x i8], ptr addrspace(1) %out, i32 %id, i32 5000
  store <3 x i32> %value, ptr addrspace(1) %to, align 1
  ret void
}

define amdgpu_kernel void @paired_lds(ptr addrspace(1) %out, i32 %key) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %own = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %far = getelementptr i32, ptr addrspace(3) %own, i32 512
  %mixed = xor i32 %id, %key
  store i32 %id, ptr addrspace(3) %own
  store i32 %mixed, ptr addrspace(3) %far
  call void @llvm.amdgcn.s.barrier()
  %other = xor i32 %id, 1
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %their_far = getelementptr i32, ptr addrspace(3) %theirs, i32 512
  %x = load i32, ptr addrspace(3) %theirs
  %y = load i32, ptr addrspace(3) %their_far
  %difference = sub i32 %x, %y
  %slot = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %difference, ptr addrspace(1) %slot
  ret void
}

define amdgpu_kernel void @atomics(ptr addrspace(1) noalias %total, ptr addrspace(1) noalias %own, i64 %key) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %ignored = atomicrmw add ptr addrspace(1) %total, i32 %id seq_cst
  %slot = getelementptr i64, ptr addrspace(1) %own, i32 %id
  %old = atomicrmw xchg ptr addrspace(1) %slot, i64 %key monotonic
  %swapped = cmpxchg ptr addrspace(1) %slot, i64 %key, i64 %old acquire monotonic
  ret void
}

define i32 @in_buffer(ptr addrspace(8) inreg %buffer) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %fat = addrspacecast ptr addrspace(8) %buffer to ptr addrspace(7)
  %slot = getelementptr i32, ptr addrspace(7) %fat, i32 %id
  %old = load i32, ptr addrspace(7) %slot
  %offset = shl i32 %id, 2
  call void @llvm.amdgcn.raw.ptr.buffer.store.i32(i32 %id, ptr addrspace(8) %buffer, i32 %offset, i32 0, i32 0)
  ret i32 %old
}

define internal <40 x i32> @many_registers(<40 x i32> %x, <40 x i32> %y) noinline {
  %sum = sub <40 x i32> %x, %y
  ret <40 x i32> %sum
}

define internal i32 @changes_its_copy(ptr addrspace(5) byval([4 x i32]) %copy, i32 %choice) noinline {
  %index = and i32 %choice, 3
  %slot = getelementptr i32, ptr addrspace(5) %copy, i32 %index
  store i32 7, ptr addrspace(5) %slot
  %first = load i32, ptr addrspace(5) %copy
  %total = call i32 @llvm.amdgcn.wave.reduce.add.i32(i32 %first, i32 0)
  ret i32 %total
}

define <40 x i32> @calls(<40 x i32> %x, <40 x i32> %y, <4 x i32> %z, i32 %choice) {
  %array = alloca [4 x i32], align 16, addrspace(5)
  store <4 x i32> %z, ptr addrspace(5) %array
  %index = and i32 %choice, 3
  %total = call i32 @changes_its_copy(ptr addrspace(5) byval([4 x i32]) %array, i32 %index)
  %difference = call <40 x i32> @many_registers(<40 x i32> %x, <40 x i32> %y)
  %kept = load i32, ptr addrspace(5) %array
  %both = xor i32 %total, %kept
  %result = insertelement <40 x i32> %difference, i32 %both, i32 %index
  ret <40 x i32> %result
}

define <4 x i64> @reductions(i64 %x, float %f, i1 %takes_part) {
  br i1 %takes_part, label %some, label %all
some:
  %sum = call i64 @llvm.amdgcn.wave.reduce.add.i64(i64 %x, i32 0)
  %least = call i64 @llvm.amdgcn.wave.reduce.min.i64(i64 %x, i32 0)
  %low = trunc i64 %x to i32
  %most = call i32 @llvm.amdgcn.wave.reduce.umax.i32(i32 %low, i32 0)
  %wide = zext i32 %most to i64
  %odd = trunc i64 %x to i1
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %odd)
  %v0 = insertelement <4 x i64> poison, i64 %sum, i32 0
  %v1 = insertelement <4 x i64> %v0, i64 %least, i32 1
  %v2 = insertelement <4 x i64> %v1, i64 %wide, i32 2
  %v3 = insertelement <4 x i64> %v2, i64 %votes, i32 3
  br label %all
all:
  %result = phi <4 x i64> [ %v3, %some ], [ zeroinitializer, %0 ]
  ret <4 x i64> %result
}

define i64 @whole_wave(i32 %x, i64 %y, i1 %takes_part) {
  br i1 %takes_part, label %some, label %all
some:
  %filled = call i32 @llvm.amdgcn.set.inactive.i32(i32 %x, i32 1234567)
  %neighbour = call i32 @llvm.amdgcn.ds.swizzle(i32 %filled, i32 1055)
  %twice = mul i32 %neighbour, 100003
  %sum = add i32 %twice, %filled
  %seen = call i32 @llvm.amdgcn.strict.wwm.i32(i32 %sum)
  %seen.wide = zext i32 %seen to i64
  br label %all
all:
  %result = phi i64 [ %seen.wide, %some ], [ %y, %0 ]
  ret i64 %result
}

define half @rounds_up(double %x) {
  %result = call half @llvm.fptrunc.round.f16.f64(double %x, metadata !"round.upward")
  ret half %result
}

define float @divides_without_denormals(float %x, float %y) "denormal-fp-math-f32"="preserve-sign" {
  %quotient = fdiv float %x, %y
  %result = call float @llvm.sqrt.f32(float %quotient)
  ret float %result
}

define internal i32 @grows_its_stack(i32 %x) noinline {
  %last = and i32 %x, 15
  %count = add i32 %last, 1
  %array = alloca i32, i32 %count, addrspace(5)
  %slot = getelementptr i32, ptr addrspace(5) %array, i32 %last
  store volatile i32 %x, ptr addrspace(5) %slot
  %more = call <40 x i32> @many_registers(<40 x i32> splat (i32 5), <40 x i32> splat (i32 2))
  %three = extractelement <40 x i32> %more, i32 39
  %kept = load volatile i32, ptr addrspace(5) %slot
  %result = mul i32 %kept, %three
  ret i32 %result
}

define i32 @allocates_in_a_loop(i32 %x) {
  br label %again
again:
  %round = phi i32 [ 0, %0 ], [ %next, %again ]
  %sum = phi i32 [ %x, %0 ], [ %total, %again ]
  %mark = call ptr addrspace(5) @llvm.stacksave.p5()
  %array = alloca [300 x i32], addrspace(5)
  store volatile i32 %sum, ptr addrspace(5) %array
  %got = call i32 @grows_its_stack(i32 %sum)
  %kept = load volatile i32, ptr addrspace(5) %array
  %total = xor i32 %got, %kept
  call void @llvm.stackrestore.p5(ptr addrspace(5) %mark)
  %next = add i32 %round, 1
  %done = icmp eq i32 %next, 20
  br i1 %done, label %end, label %again
end:
  ret i32 %total
}

define amdgpu_kernel void @indexes_registers(ptr addrspace(1) %data, i32 %from, i32 %to) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %slot = getelementptr <8 x i32>, ptr addrspace(1) %data, i32 %id
  %vector = load <8 x i32>, ptr addrspace(1) %slot
  %source = and i32 %from, 7
  %target = urem i32 %to, 8
  %element = extractelement <8 x i32> %vector, i32 %source
  %changed = insertelement <8 x i32> %vector, i32 %element, i32 %target
  %both = add <8 x i32> %changed, %vector
  store <8 x i32> %both, ptr addrspace(1) %slot
  ret void
}

@counters = internal addrspace(3) global [4 x i32] poison

define amdgpu_kernel void @counts_lanes(ptr addrspace(1) noalias %out, i32 %which) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %index = and i32 %which, 3
  %counter = getelementptr i32, ptr addrspace(3) @counters, i32 %index
  %first = icmp eq i32 %id, 0
  br i1 %first, label %set, label %append

set:
  store i32 100, ptr addrspace(3) %counter
  br label %append

append:
  call void @llvm.amdgcn.s.barrier()
  %before = call i32 @llvm.amdgcn.ds.append.p3(ptr addrspace(3) %counter, i1 false)
  call void @llvm.amdgcn.s.barrier()
  %late = icmp ugt i32 %id, 9
  br i1 %late, label %consume, label %done

consume:
  %between = call i32 @llvm.amdgcn.ds.consume.p3(ptr addrspace(3) %counter, i1 false)
  br label %done

done:
  %old = phi i32 [%before, %append], [%between, %consume]
  call void @llvm.amdgcn.s.barrier()
  %after = load i32, ptr addrspace(3) %counter
  %slot = getelementptr [2 x i32], ptr addrspace(1) %out, i32 %id
  %second = getelementptr i32, ptr addrspace(1) %slot, i32 1
  store i32 %old, ptr addrspace(1) %slot
  store i32 %after, ptr addrspace(1) %second
  ret void
}
