# Runs inside Godot. Plays the imported scenes of tasks.json, and saves what they show as seen.json.
extends SceneTree


func listed(place: Vector3) -> Array:
	return [place.x, place.y, place.z]


func add_skin(thing: MeshInstance3D, vertices: Array) -> void:
	var moves: Array[Transform3D] = []
	var skeleton := thing.get_node_or_null(thing.skeleton) as Skeleton3D
	for bind in thing.skin.get_bind_count() if thing.skin else 0:
		var bone := thing.skin.get_bind_bone(bind)
		if thing.skin.get_bind_name(bind) != "":
			bone = skeleton.find_bone(thing.skin.get_bind_name(bind))
		moves.append(skeleton.get_bone_global_pose(bone) * thing.skin.get_bind_pose(bind))
	for surface in thing.mesh.get_surface_count():
		var arrays := thing.mesh.surface_get_arrays(surface)
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var corners = arrays[Mesh.ARRAY_INDEX] if arrays[Mesh.ARRAY_INDEX] else range(points.size())
		var bones = arrays[Mesh.ARRAY_BONES]
		var weights = arrays[Mesh.ARRAY_WEIGHTS]
		for corner in range(0, corners.size(), 1 + corners.size() / 200):
			var vertex: int = corners[corner]
			var place := points[vertex]
			if bones and moves:
				var count: int = bones.size() / points.size()
				place = Vector3.ZERO
				for at in range(vertex * count, (vertex + 1) * count):
					place += weights[at] * (moves[bones[at]] * points[vertex])
			vertices.append(listed(thing.global_transform * place))


func frame_of(scene: Node) -> Dictionary:
	var frame := {"joints": {}, "vertices": []}
	for skeleton: Skeleton3D in scene.find_children("*", "Skeleton3D"):
		skeleton.force_update_all_bone_transforms()
	for attachment: BoneAttachment3D in scene.find_children("*", "BoneAttachment3D"):
		attachment.on_skeleton_update()
	for thing: Node3D in scene.find_children("*", "Node3D"):
		frame.joints[thing.name] = listed(thing.global_position)
		if thing is MeshInstance3D:
			add_skin(thing, frame.vertices)
	for skeleton: Skeleton3D in scene.find_children("*", "Skeleton3D"):
		for bone in skeleton.get_bone_count():
			var place := skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
			frame.joints[skeleton.get_bone_name(bone)] = listed(place)
	return frame


# The length of the way that a game gets from the root's track, as the clip plays once.
func root_motion_of(player: AnimationPlayer, clip: String, root_name: String) -> float:
	var animation := player.get_animation(clip)
	for track in animation.get_track_count():
		var path := animation.track_get_path(track)
		if path.get_concatenated_subnames() != root_name:
			continue
		player.root_motion_track = path
		player.play(clip)
		player.seek(0, true)
		var way := Vector3.ZERO
		for step in 50:
			player.advance(0.99999 * animation.length / 50)
			way += player.get_root_motion_position()
		var skeleton: Skeleton3D = player.get_parent().get_node(path)
		var above := skeleton.get_bone_parent(skeleton.find_bone(root_name))
		var basis := skeleton.get_bone_global_pose(above).basis if above >= 0 else Basis()
		return (skeleton.global_basis * basis * way).length()
	return 0.0


func read(task: Dictionary) -> Dictionary:
	var packed := load("res://" + task.file) as PackedScene
	if not packed:
		return {"error": "Godot has not imported " + task.file}
	var scene := packed.instantiate()
	root.add_child(scene)
	var player: AnimationPlayer = scene.get_node("AnimationPlayer")
	player.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	var seen := {"frames": [], "loops": {}}
	for clip in player.get_animation_list():
		seen.loops[clip] = player.get_animation(clip).loop_mode != Animation.LOOP_NONE
		player.get_animation(clip).loop_mode = Animation.LOOP_NONE
	var first := player.get_animation_list()[0]
	for seconds in task.times:
		player.play(first)
		player.seek(seconds, true)
		seen.frames.append(frame_of(scene))
	seen.root_motion = root_motion_of(player, first, task.root)
	scene.free()
	return seen


func _process(_delta: float) -> bool:
	var tasks: Array = JSON.parse_string(FileAccess.get_file_as_string("res://tasks.json"))
	FileAccess.open("res://seen.json", FileAccess.WRITE).store_string(JSON.stringify(tasks.map(read)))
	return true
