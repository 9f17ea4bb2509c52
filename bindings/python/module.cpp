// understudy._core, the private module under the Python package. _core.pyi must match it.
// Arrays pass as buffers, so that one build works with any version of NumPy.
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include "calls.h"
#include "understudy/reports.h"

namespace py = pybind11;

namespace understudy::python {
namespace {

using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// A contiguous float32 array, held for as long as this lives.
class Floats {
 public:
  explicit Floats(const py::buffer& array, bool writable = false) : info_(array.request(writable)) {
    if (info_.format != "f" || PyBuffer_IsContiguous(info_.view(), 'C') == 0) {
      throw Error(ErrorKind::Usage, "the array must be contiguous, and of float32");
    }
  }

  [[nodiscard]] std::span<float> span() const {
    return {static_cast<float*>(info_.ptr), static_cast<std::size_t>(info_.size)};
  }

 private:
  py::buffer_info info_;
};

// NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 sets the signature.
void raise_in_python(std::exception_ptr thrown) {
  constexpr std::array kKinds{"io", "malformed", "unsupported", "too-large", "unusable", "usage"};
  try {
    if (thrown) std::rethrow_exception(thrown);
  } catch (const Error& error) {
    const py::object type = py::module_::import("understudy._error").attr("Error");
    const py::object raised =
        type(spelt(error.what()), kKinds.at(static_cast<std::size_t>(error.kind())));
    PyErr_SetObject(type.ptr(), raised.ptr());
  }
}

Motion make_motion(const std::string& name, double fps, const py::buffer& frames,
                   const py::buffer& rest, const std::map<std::string, py::buffer>& curves,
                   double timecode) {
  std::vector<Curve> weights;
  for (const auto& [shape, array] : curves) {
    const Floats values(array);
    weights.push_back({shape, {values.span().begin(), values.span().end()}});
  }
  const Floats poses(frames);
  const Pose at_rest = unpack_pose(Floats(rest).span());
  const py::gil_scoped_release released;
  Clip clip = unpack_clip(poses.span(), at_rest, fps);
  clip.name = name;
  clip.timecode = timecode;
  clip.curves = std::move(weights);
  return motion_of(std::move(clip));
}

/// The names, the parents and the floats of the rest pose.
auto nodes_of(const Skeleton& skeleton) {
  Words names;
  std::vector<int> parents;
  for (const Node& node : skeleton.nodes) {
    names.push_back(node.name);
    parents.push_back(node.parent);
  }
  std::vector<float> rest(names.size() * kTransformFloats);
  pack_pose(skeleton.rest_pose(), rest);
  return std::tuple(names, parents, rest);
}

void define_motion(py::module_& module) {
  py::class_<Motion>(module, "Motion")
      .def(py::init(&make_motion))
      .def_readonly("name", &Motion::name)
      .def("own_name", [](const Motion& motion) { return motion.keys->name; })
      .def("frame_count", [](const Motion& motion) { return motion.keys->frame_count; })
      .def("fps", [](const Motion& motion) { return motion.keys->rate.per_second(); })
      .def("timecode", [](const Motion& motion) { return motion.keys->timecode; })
      .def("renamed",
           [](Motion motion, const std::string& name) {
             motion.name = name;
             return motion;
           })
      .def("curves",
           [](const Motion& motion) {
             std::map<std::string, std::vector<float>> curves;
             for (const Curve& curve : motion.keys->curves) curves[curve.name] = curve.values;
             return curves;
           })
      .def(
          py::pickle([](const Motion& motion) { return py::bytes(motion_to_bytes(motion)); },
                     [](const py::bytes& bytes) { return motion_from_bytes(std::string(bytes)); }));
}

void define_body(py::module_& module) {
  py::class_<Character, Body>(module, "Body")
      .def("path",
           [](const Character& body) { return py::bytes(path_to_utf8(body.asset.file.path)); })
      .def("digest", &digest_of_character, WithoutGil())
      .def("prepared", &prepare, WithoutGil())
      .def("notes", [](const Character& body) { return spelt(body.notes); })
      .def("mapping", [](const Character& body) { return mapping_json(body.rig); })
      .def("actors", &actors_of, WithoutGil())
      .def("motions", &motions_of, WithoutGil())
      .def("nodes", [](const Character& body) { return nodes_of(body.asset.skeleton); })
      .def("fill_frames",
           [](const Character& body, const Motion& motion, bool in_world, const py::buffer& array) {
             const Floats floats(array, true);
             const py::gil_scoped_release released;
             pack_clip(*motion.keys, body.asset.skeleton, in_world, floats.span());
           });
}

void define_calls(py::module_& module) {
  module.def("load", &load, WithoutGil());
  module.def("assemble",
             [](const Words& names, const std::vector<int>& parents, const py::buffer& rest,
                const Motion* motion, const std::string& rig_path, const std::string& rig_text) {
               const Pose pose = unpack_pose(Floats(rest).span());
               const py::gil_scoped_release released;
               return assemble(names, parents, pose, motion, rig_path, rig_text);
             });
  module.def("join_face", &join_face, WithoutGil());
  module.def("retarget", &retarget, WithoutGil());
  module.def(
      "fit_positions",
      [](std::string array, double fps, const std::string& up) {
        auto [skeleton, motion] = fit_positions(std::move(array), fps, up);
        return std::pair(nodes_of(skeleton), std::move(motion));
      },
      WithoutGil());
  module.def("check", &check, WithoutGil());
  module.def("save", &save, WithoutGil());
  module.def("suggest", &suggest);
}

}  // namespace
}  // namespace understudy::python

PYBIND11_MODULE(_core, module) {
  module.attr("VERSION") = UNDERSTUDY_VERSION;
  py::register_local_exception_translator(&understudy::python::raise_in_python);
  understudy::python::define_motion(module);
  understudy::python::define_body(module);
  understudy::python::define_calls(module);
}
