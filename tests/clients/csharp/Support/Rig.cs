using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net.Security;
using System.Security.Cryptography.X509Certificates;
using System.Threading;

namespace Tickbox.Tests
{
    /// <summary>One test's servers, clients and files. It plays the game's loop.</summary>
    internal sealed class Rig : IDisposable
    {
        public const string Yard = "tests/clients/yard.json";
        public const string Lockstep = " --clock lockstep";

        private readonly Stack<IDisposable> owned = new Stack<IDisposable>();
        private readonly List<Client> clients = new List<Client>();

        public string Folder { get; } =
            Directory.CreateDirectory(Path.Combine(Path.GetTempPath(), Path.GetRandomFileName())).FullName;

        public T Own<T>(T thing) where T : IDisposable
        {
            owned.Push(thing);
            return thing;
        }

        public Server Serve(string arguments, int port = 0) => Own(new Server(arguments, port));

        /// <summary>The path of duel.json at that level of prediction.</summary>
        public string Duel(string level)
        {
            string path = Path.Combine(Folder, "duel.json");
            string game = File.ReadAllText("tests/clients/csharp/duel.json");
            File.WriteAllText(path, game.Replace("\"prediction\": \"controller\"", $"\"prediction\": \"{level}\""));
            File.Copy("tests/clients/csharp/cave.tmx", Path.Combine(Folder, "cave.tmx"), overwrite: true);
            return path;
        }

        /// <summary>A server's flags for a new certificate, which nobody has signed.</summary>
        public string Tls()
        {
            const string Request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=localhost";
            var start = new ProcessStartInfo("openssl", $"{Request} -keyout key.pem -out cert.pem")
            {
                WorkingDirectory = Folder,
                RedirectStandardError = true,
                UseShellExecute = false,
            };
            using (Process openssl = Process.Start(start))
            {
                string complaint = openssl.StandardError.ReadToEnd();
                openssl.WaitForExit();
                Check.True(openssl.ExitCode == 0, $"openssl makes a certificate: {complaint}");
            }
            return $" --tls-cert {Folder}/cert.pem --tls-key {Folder}/key.pem";
        }

        /// <summary>Trusts the certificate of <see cref="Tls"/> alone.</summary>
        public RemoteCertificateValidationCallback Pinned()
        {
            string pin = Own(new X509Certificate2(Path.Combine(Folder, "cert.pem"))).GetRawCertDataString();
            return (sender, certificate, chain, errors) => certificate.GetRawCertDataString() == pin;
        }

        /// <summary>A client that has not been updated yet.</summary>
        public Client Start(string address, ClientOptions options = null)
        {
            clients.Add(Own(new Client(address, options)));
            return clients.Last();
        }

        public Client Join(string address, ClientOptions options = null)
        {
            Client client = Start(address, options);
            Until(() => client.Status != ClientStatus.Connecting);
            Check.True(client.CloseReason == null, $"it joins, but: {client.CloseReason}");
            return client;
        }

        public TickboxException Refusal(string address, ClientOptions options = null)
        {
            Client client = Start(address, options);
            Until(() => client.Status != ClientStatus.Connecting);
            Check.Equal(ClientStatus.Closed, client.Status);
            return client.CloseReason;
        }

        /// <summary>Updates every client until the condition holds.</summary>
        public void Until(Func<bool> condition)
        {
            for (Stopwatch waited = Stopwatch.StartNew(); !condition(); Thread.Sleep(4))
            {
                Check.True(waited.Elapsed.TotalSeconds < 60, "it happens within a minute");
                foreach (Client client in clients) client.Update();
            }
        }

        /// <summary>In lockstep.</summary>
        public void Advance(long to, params Client[] players)
        {
            int answers = 0;
            Action<View> count = state => answers++;
            foreach (Client player in players)
            {
                player.Advanced += count;
                player.Advance(to);
            }
            Until(() => answers == players.Length);
            foreach (Client player in players) player.Advanced -= count;
        }

        /// <summary>Fills with a client's confirmed events of that type.</summary>
        public static List<GameEvent> Events(Client client, string type)
        {
            var events = new List<GameEvent>();
            client.EventConfirmed += happened =>
            {
                if (happened.Type == type) events.Add(happened.Clone());
            };
            return events;
        }

        public static void Press(Client client, string button)
        {
            client.SetInput(button, true);
            client.SetInput(button, false);
        }

        public void Dispose()
        {
            while (owned.Count > 0) owned.Pop().Dispose();
            Directory.Delete(Folder, recursive: true);
        }
    }
}
