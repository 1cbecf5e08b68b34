using System;
using System.Collections.Generic;
using System.Net.Security;

namespace Tickbox
{
    public enum SnapshotForm { Full, Delta, Motion }

    /// <summary>The members of a <c>join</c>, and how to connect.</summary>
    public sealed class ClientOptions
    {
        /// <summary>By default <c>main</c>. It is made if it does not exist.</summary>
        public string Room { get; set; }

        public string Game { get; set; }

        public string Name { get; set; }

        public bool Spectate { get; set; }

        public SnapshotForm Snapshots { get; set; }

        /// <summary>The types of event to receive. By default, all.</summary>
        public IEnumerable<string> Events { get; set; }

        /// <summary>Predict as much as the game allows.</summary>
        public bool Predict { get; set; }

        /// <summary>With <see cref="Predict"/>, predict the controller alone, whatever the game allows.</summary>
        public bool ControllerOnly { get; set; }

        public string Token { get; set; }

        /// <summary>The <see cref="Welcome.Resume"/> of an earlier client, whose seat this one takes.</summary>
        public string Resume { get; set; }

        /// <summary>How long to keep trying to reconnect. It may be infinite.</summary>
        public double ReconnectMs { get; set; } = 60000;

        /// <summary>
        /// Decides whether to trust the server, in place of the system. It is called from
        /// <see cref="Client.Update"/>. With it, any address means TLS.
        /// </summary>
        public RemoteCertificateValidationCallback ValidateCertificate { get; set; }

        internal ReadOnlySpan<byte> Write(JsonWriter json)
        {
            json.Clear().BeginObject();
            json.Optional("room", Room).Optional("game", Game).Optional("name", Name);
            json.Optional("token", Token).Optional("resume", Resume).Optional("events", Events);
            json.Key("spectate").Value(Spectate).Key("reconnect_ms").Value(Math.Min(ReconnectMs, double.MaxValue));
            json.Key("snapshots").Value(Snapshots.ToString().ToLowerInvariant());
            if (Predict && ControllerOnly) json.Key("predict").Value("controller");
            else json.Key("predict").Value(Predict);
            return json.EndObject().Bytes;
        }
    }
}
