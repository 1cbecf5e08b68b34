using System;

namespace Tickbox
{
    /// <summary>Where a server is.</summary>
    internal sealed class Address
    {
        private const int DefaultPort = 7777;

        public Address(string text)
        {
            Uri url;
            if (!Uri.TryCreate(text.Contains("://") ? text : "tcp://" + text, UriKind.Absolute, out url)
                || (url.Scheme != "tcp" && url.Scheme != "tls")
                || url.Host.Length == 0 || url.UserInfo.Length != 0 || url.PathAndQuery.Length > 1)
            {
                throw new TickboxException(
                    "bad_address", $"\"{text}\" is not host:port, tcp://host:port or tls://host:port");
            }
            Host = url.IdnHost;
            Port = url.Port < 0 ? DefaultPort : url.Port;
            IsTls = url.Scheme == "tls";
        }

        public string Host { get; }

        public int Port { get; }

        public bool IsTls { get; }

        public override string ToString() => Host.Contains(':') ? $"[{Host}]:{Port}" : $"{Host}:{Port}";
    }
}
