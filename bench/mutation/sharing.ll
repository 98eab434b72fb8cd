; Kernels that need each of their barriers and cache invalidations, which LLVM's tests seldom do.
@tile = internal addrspace(3) global [256 x i32] poison
@words = addrspace(1) global [256 x i32] zeroinitializer
@flag = addrspace(1) global i32 0

; The first workgroup publishes a word, and the others wait for it.
define amdgpu_kernel void @hand_over(ptr addrspace(1) noalias %out, i32 %value) !reqd_work_group_size !0 {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %is_first = icmp eq i32 %group, 0
  br i1 %is_first, label %publish, label %wait
publish:
  store i32 %value, ptr addrspace(1) @words
  store atomic i32 1, ptr addrspace(1) @flag syncscope("agent") release, align 4
  ret void
wait:
  %seen = load atomic i32, ptr addrspace(1) @flag syncscope("agent") acquire, align 4
  %is_ready = icmp ne i32 %seen, 0
  br i1 %is_ready, label %read, label %wait
read:
  %word = load i32, ptr addrspace(1) @words
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %group
  store i32 %word, ptr addrspace(1) %place
  ret void
}

; The same with fences, and each workgroup hands a running sum to the next.
define amdgpu_kernel void @chain(ptr addrspace(1) noalias %sums, i32 %step) !reqd_work_group_size !0 {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  br label %wait
wait:
  %turn = load atomic i32, ptr addrspace(1) @flag syncscope("agent") monotonic, align 4
  %is_mine = icmp eq i32 %turn, %group
  br i1 %is_mine, label %add, label %wait
add:
  fence syncscope("agent") acquire
  %from = getelementptr i32, ptr addrspace(1) %sums, i32 %group
  %sum = load i32, ptr addrspace(1) %from
  %more = add i32 %sum, %step
  %to = getelementptr i32, ptr addrspace(1) %from, i32 1
  store i32 %more, ptr addrspace(1) %to
  fence syncscope("agent") release
  %old = atomicrmw add ptr addrspace(1) @flag, i32 1 syncscope("agent") monotonic
  ret void
}

; Of two workgroups, the one that finishes last adds up the parts of both.
define amdgpu_kernel void @last_adds(ptr addrspace(1) noalias %out, i32 %value) !reqd_work_group_size !0 {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %takes_part = icmp ult i32 %group, 2
  br i1 %takes_part, label %work, label %done
work:
  %part = getelementptr i32, ptr addrspace(1) @words, i32 %group
  store i32 %value, ptr addrspace(1) %part
  %ticket = atomicrmw add ptr addrspace(1) @flag, i32 1 syncscope("agent") acq_rel
  %is_last = icmp eq i32 %ticket, 1
  br i1 %is_last, label %add, label %done
add:
  %parts = load <2 x i32>, ptr addrspace(1) @words, align 4
  %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %parts)
  store i32 %sum, ptr addrspace(1) %out
  br label %done
done:
  ret void
}

; Each workgroup adds its number to a total, under a lock.
define amdgpu_kernel void @locked(ptr addrspace(1) noalias %total) !reqd_work_group_size !0 {
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  br label %lock
lock:
  %pair = cmpxchg ptr addrspace(1) @flag, i32 0, i32 1 syncscope("agent") acquire monotonic
  %has_lock = extractvalue { i32, i1 } %pair, 1
  br i1 %has_lock, label %add, label %lock
add:
  %old = load i32, ptr addrspace(1) %total
  %new = add i32 %old, %group
  store i32 %new, ptr addrspace(1) %total
  store atomic i32 0, ptr addrspace(1) @flag syncscope("agent") release, align 4
  ret void
}

; The second barrier keeps a store from overtaking another wave's load.
define amdgpu_kernel void @reverse_twice(ptr addrspace(1) noalias %data) !reqd_work_group_size !1 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %other = xor i32 %id, 127
  %mine = getelementptr i32, ptr addrspace(3) @tile, i32 %id
  %theirs = getelementptr i32, ptr addrspace(3) @tile, i32 %other
  %place = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %value = load i32, ptr addrspace(1) %place
  store i32 %value, ptr addrspace(3) %mine
  call void @synchronize()
  %once = load i32, ptr addrspace(3) %theirs
  call void @synchronize()
  %marked = add i32 %once, %id
  store i32 %marked, ptr addrspace(3) %mine
  call void @synchronize()
  %twice = load i32, ptr addrspace(3) %theirs
  store i32 %twice, ptr addrspace(1) %place
  ret void
}

; The launch is gcnsim's to choose, and only one of several waves shows the fault.
define amdgpu_kernel void @broadcast(ptr addrspace(1) noalias %out, i32 %value) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %is_first = icmp eq i32 %id, 0
  br i1 %is_first, label %publish, label %read
publish:
  store i32 %value, ptr addrspace(3) @tile
  br label %read
read:
  call void @synchronize()
  %word = load i32, ptr addrspace(3) @tile
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %word, ptr addrspace(1) %place
  ret void
}

; Waves exchange values through global memory.
define amdgpu_kernel void @through_memory(ptr addrspace(1) noalias %out) !reqd_work_group_size !1 {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %other = xor i32 %id, 64
  %mine = getelementptr i32, ptr addrspace(1) @words, i32 %id
  %theirs = getelementptr i32, ptr addrspace(1) @words, i32 %other
  store i32 %id, ptr addrspace(1) %mine
  call void @synchronize()
  %word = load i32, ptr addrspace(1) %theirs
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %word, ptr addrspace(1) %place
  ret void
}

; Each work-item counts itself, and reads the count of all.
define amdgpu_kernel void @count(ptr addrspace(1) noalias %out) {
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  store atomic i32 0, ptr addrspace(3) @tile syncscope("workgroup") monotonic, align 4
  call void @synchronize()
  %old = atomicrmw add ptr addrspace(3) @tile, i32 1 syncscope("workgroup") monotonic
  call void @synchronize()
  %all = load i32, ptr addrspace(3) @tile
  %place = getelementptr i32, ptr addrspace(1) %out, i32 %id
  store i32 %all, ptr addrspace(1) %place
  ret void
}

define internal void @synchronize() alwaysinline convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

!0 = !{i32 1, i32 1, i32 1}
!1 = !{i32 128, i32 1, i32 1}
