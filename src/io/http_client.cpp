#include "io/http_client.h"

#include <curl/curl.h>

#include <format>
#include <memory>

namespace tripcast::io {
namespace {

struct download {
  std::size_t most_bytes;
  std::stop_token stop;
  std::string body;
};

std::size_t append(char const* bytes, std::size_t /*size*/, std::size_t count, void* state) {
  auto& own = *static_cast<download*>(state);
  if (own.body.size() + count > own.most_bytes) return CURL_WRITEFUNC_ERROR;
  own.body.append(bytes, count);
  return count;
}

int is_stopped(void* state, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
  return static_cast<download*>(state)->stop.stop_requested() ? 1 : 0;
}

}  // namespace

std::expected<std::string, std::string> fetch(fetch_request const& request, std::stop_token const& stop) {
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> headers(nullptr, curl_slist_free_all);
  for (auto const& line : request.headers) headers.reset(curl_slist_append(headers.release(), line.c_str()));
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> const owner(curl_easy_init(), curl_easy_cleanup);
  auto* const curl = owner.get();
  download state{request.most_bytes, stop};
  curl_easy_setopt(curl, CURLOPT_URL, request.url.c_str());
  curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "tripcast/" TRIPCAST_VERSION);
  curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_TIMEOUT, long{request.most_seconds});
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, append);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &state);
  curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
  curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, is_stopped);
  curl_easy_setopt(curl, CURLOPT_XFERINFODATA, &state);
  auto const outcome = curl_easy_perform(curl);
  if (outcome == CURLE_WRITE_ERROR) return std::unexpected(std::format("is over {} MB", request.most_bytes >> 20));
  if (outcome == CURLE_OPERATION_TIMEDOUT)
    return std::unexpected(std::format("is too slow: no whole answer in {} s", request.most_seconds));
  if (outcome != CURLE_OK) return std::unexpected(std::format("is down ({})", curl_easy_strerror(outcome)));
  long status = 0;
  curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &status);
  if (status / 100 == 3) return std::unexpected("redirects; give --feed the address that it leads to");
  if (status != 200) return std::unexpected(std::format("answers with status {}", status));
  return std::move(state.body);
}

std::string unescaped(std::string_view path) {
  if (!path.contains('%')) return std::string(path);
  int length = 0;
  std::unique_ptr<char, decltype(&curl_free)> const text(
      curl_easy_unescape(nullptr, path.data(), static_cast<int>(path.size()), &length), curl_free);
  return {text.get(), static_cast<std::size_t>(length)};
}

}  // namespace tripcast::io
