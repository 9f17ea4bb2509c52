// The inputs that fuzzing starts from: a tiny character, as the project's own writers save it.
#pragma once
#include <filesystem>
#include <string>
#include <vector>

namespace understudy::fuzz {

std::vector<std::string> binary_fbx_seeds(const std::filesystem::path& folder);
/// The binary seeds, printed as text.
std::vector<std::string> ascii_fbx_seeds(const std::filesystem::path& folder);
/// The first is a .glb and the last a .gltf, both of the whole character.
std::vector<std::string> gltf_seeds(const std::filesystem::path& folder);
/// A tetrahedron in both of Draco's encodings and in meshopt's; among the glTF seeds too.
std::vector<std::string> compressed_gltf_seeds();
std::vector<std::string> bvh_seeds(const std::filesystem::path& folder);
/// The library writes none of these but VMD, so they come from samples/files.h.
std::vector<std::string> pmx_seeds(const std::filesystem::path& folder);
std::vector<std::string> vmd_seeds(const std::filesystem::path& folder);
std::vector<std::string> acclaim_seeds(const std::filesystem::path& folder);
/// The last is two .npy files on end: the poses and the travel of an archive.
std::vector<std::string> numpy_seeds(const std::filesystem::path& folder);
std::vector<std::string> vmc_seeds(const std::filesystem::path& folder);
std::vector<std::string> capture_seeds(const std::filesystem::path& folder);
/// A rig file, a settings file and a contacts file.
std::vector<std::string> json_seeds(const std::filesystem::path& folder);
/// It names the files a.glb and b.bvh.
std::vector<std::string> project_seeds(const std::filesystem::path& folder);

}  // namespace understudy::fuzz
