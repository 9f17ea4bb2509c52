#include "understudy/stream.h"

#include <fmt/chrono.h>

#include <atomic>
#include <csignal>
#include <future>
#include <mutex>

#include "commands.h"
#include "udp.h"

namespace understudy::cli {
namespace {

std::atomic<bool> stream_ends = false;

/// A second signal kills.
void end_stream(int signal) {
  stream_ends = true;
  std::signal(signal, SIG_DFL);
}

/// In seconds, as a phone's timecode has it.
double time_of_day() {
  const auto now = std::chrono::system_clock::now();
  const std::time_t whole = std::chrono::system_clock::to_time_t(now);
  const std::tm local = fmt::localtime(whole);
  const std::chrono::duration<double> rest = now - std::chrono::system_clock::from_time_t(whole);
  return (3600.0 * local.tm_hour) + (60.0 * local.tm_min) + local.tm_sec + rest.count();
}

/// A performance cannot be made again, so an earlier one is never replaced.
std::filesystem::path recording_for(const StreamCommand& command) {
  const Job& job = command.job;
  std::filesystem::path wanted = command.recording;
  if (wanted.empty() && job.output.empty()) return {};
  if (wanted.empty()) wanted = names_folder(job.output) ? job.output / "stream" : job.output;
  if (!command.recording.empty() && wanted.has_extension() && wanted.extension() != ".take") {
    throw Error(
        ErrorKind::Usage,
        fmt::format("{}: a recording ends in .take; -o writes it on the character, in any format",
                    path_to_utf8(wanted)));
  }
  std::filesystem::path file = wanted.replace_extension(".take");
  for (int number = 2; std::filesystem::exists(std::filesystem::symlink_status(file)); ++number)
    file.replace_filename(
        path_from_utf8(fmt::format("{}_{}.take", path_to_utf8(wanted.stem()), number)));
  write_file(file, "");  // Now, and not once the performer has begun, is the time to fail.
  return file;
}

/// The stream, on a thread of its own.
class Relay {
 public:
  Relay(const StreamCommand& command, const Rig& rig, UdpLink& link,
        const std::filesystem::path& recording)
      : link_(link),
        stream_(rig, {command.job.settings, recording, time_of_day(),
                      command.send.empty() ? PacketSink() : [&link](std::string_view packet) {
                        link.send(packet);
                      }}) {}

  /// `seconds` count from the first frame; 0 is without end.
  void run(double seconds) {
    constexpr std::chrono::milliseconds kPatience(4);
    std::optional<double> first;
    std::string fault;
    while (!stream_ends) {
      const std::optional<std::string_view> packet = link_.receive(kPatience);
      const double now =
          std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
      const std::scoped_lock lock(mutex_);
      packet ? stream_.receive(*packet, now) : stream_.wait(now);
      const StreamState& state = stream_.state();
      if (!first && state.frames > 0) {
        first = now;
        print_message("note", "the performer is there");
      }
      if (state.fault != fault) print_message("error", fault = state.fault);
      if (first && seconds > 0.0 && now - *first >= seconds) stream_ends = true;
    }
    const std::scoped_lock lock(mutex_);
    stream_.wait(INFINITY);
  }

  [[nodiscard]] StreamState state() const {
    const std::scoped_lock lock(mutex_);
    return stream_.state();
  }

 private:
  UdpLink& link_;
  VmcStream stream_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  mutable std::mutex mutex_;
};

/// Returns when the user or the stream says so. The stream goes on without a studio that fails.
void show_in_studio(const StreamCommand& command, const Character& character, const Relay& relay) {
  studio::Options options = command.studio;
  options.files = {character.asset.file.path};
  options.live = [&relay] { return relay.state(); };
  options.has_ended = [] { return stream_ends.load(); };
  try {
    studio::serve(options, [](const std::string& address) {
      say("The studio is at {}", address);
      std::fflush(stdout);
    });
    stream_ends = true;
  } catch (const Error& error) {
    print_message("note", error.what());
  }
}

}  // namespace

int run(const StreamCommand& command) {
  Job job = command.job;
  RigChoice choice = job.target_rig;
  choice.pose = job.settings.target_pose;
  const Character character = load_character(job.characters.at(0), choice);
  if (!job.output.empty()) check_output(job);
  UdpLink link(command.listen, command.send);
  const VmcStream trial(character.rig, {job.settings});  // Before a recording is begun.
  const std::filesystem::path recording = recording_for(command);
  Relay relay(command, character.rig, link, recording);

  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, end_stream);
  say("Listening for VMC on {}", link.address());
  if (!recording.empty()) say("Recording to {}", path_to_utf8(recording));
  say("Ctrl-C stops it.");
  std::fflush(stdout);
  auto running = std::async(std::launch::async, [&] { relay.run(command.seconds); });
  if (command.shows) show_in_studio(command, character, relay);
  running.get();

  const StreamState state = relay.state();
  say("{} came; {} late and {} malformed", count_of(state.frames, "frame"),
      count_of(state.late_packets, "packet"), state.bad_packets);
  std::error_code ignored;
  if (!recording.empty() && std::filesystem::is_empty(recording, ignored)) {
    std::filesystem::remove(recording, ignored);
    throw Error(ErrorKind::Unusable,
                fmt::format("nothing was recorded; have the capture program send VMC to {}",
                            link.address()));
  }
  const int status = state.fault.empty() ? kDone : kSomeFailed;
  if (job.output.empty()) return status;
  job.sources = {recording};
  return std::max(status, run(RetargetCommand{job}));
}

}  // namespace understudy::cli
